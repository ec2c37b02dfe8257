package dev.rekindle.cache.grpc;

import static java.util.Objects.requireNonNull;

import dev.rekindle.cache.Authenticator;
import dev.rekindle.cache.Reads;
import dev.rekindle.core.RekindleException;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import jakarta.inject.Singleton;

/** Refuses a call that has no valid token. */
@Singleton
class TokenInterceptor implements ServerInterceptor {
    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private final Authenticator authenticator;
    private final Reads reads;

    TokenInterceptor(Authenticator authenticator, Reads reads) {
        this.authenticator = authenticator;
        this.reads = reads;
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        try {
            authenticator.check(headers.get(AUTHORIZATION));
        } catch (RekindleException refused) {
            StatusRuntimeException status = Statuses.of(reads.failed(refused));
            call.close(status.getStatus(), requireNonNull(status.getTrailers()));
            return new ServerCall.Listener<>() {};
        }
        return next.startCall(call, headers);
    }
}
