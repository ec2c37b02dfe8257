package dev.rekindle.systemtests.standalone;

import dev.rekindle.client.RekindleClient;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Unchecked;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Calls that keep the bytes as they were sent, and the clients of the other protocols. */
final class Calls {
    private static final ManagedChannel CHANNEL = ManagedChannelBuilder.forAddress("127.0.0.1", Shop.ENDPOINT.port())
            .proxyDetector(address -> null)
            .maxInboundMessageSize(64 << 20)
            .usePlaintext()
            .build();

    private Calls() {}

    static HttpResponse<InputStream> open(Endpoint as, String path, String body, String... headers) {
        return send(as, path, body, HttpResponse.BodyHandlers.ofInputStream(), headers);
    }

    static HttpResponse<byte[]> post(Endpoint as, String path, String body, String... headers) {
        return send(as, path, body, HttpResponse.BodyHandlers.ofByteArray(), headers);
    }

    static String header(HttpResponse<?> response, String name) {
        return response.headers().firstValue(name).orElse("");
    }

    static RekindleClient client(Endpoint as) {
        return new RekindleClient(URI.create(as.url()), as.token());
    }

    static QueryServiceGrpc.QueryServiceBlockingStub grpc(Endpoint as) {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + as.token());
        return QueryServiceGrpc.newBlockingStub(CHANNEL)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                .withDeadlineAfter(Patience.LIMIT);
    }

    static QueryRequest.Builder request(String sql) {
        return QueryRequest.newBuilder().setSource("shop").setSql(sql);
    }

    private static <T> HttpResponse<T> send(
            Endpoint as, String path, String body, HttpResponse.BodyHandler<T> handler, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(as.url() + path))
                .timeout(Patience.LIMIT)
                .header("Authorization", "Bearer " + as.token())
                .POST(HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return Unchecked.get(() -> as.http().send(request.build(), handler));
    }
}
