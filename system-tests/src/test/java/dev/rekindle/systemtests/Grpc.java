package dev.rekindle.systemtests;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Patience;
import dev.rekindle.v1.QueryServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;

/** A gRPC client with an endpoint's token. */
public final class Grpc implements AutoCloseable {
    private final ManagedChannel channel;
    private final Metadata headers = new Metadata();

    public Grpc(Endpoint endpoint) {
        channel = ManagedChannelBuilder.forAddress("127.0.0.1", endpoint.port())
                .proxyDetector(address -> null)
                .usePlaintext()
                .build();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + endpoint.token());
    }

    public QueryServiceGrpc.QueryServiceBlockingStub stub() {
        return QueryServiceGrpc.newBlockingStub(channel)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                .withDeadlineAfter(Patience.LIMIT);
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
