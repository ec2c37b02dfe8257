package dev.rekindle.cache.grpc;

import static java.util.Objects.requireNonNull;

import dev.rekindle.access.Login;
import dev.rekindle.cache.Authenticator;
import dev.rekindle.cache.Origin;
import dev.rekindle.cache.Reads;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import jakarta.inject.Singleton;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Begins each call's login. A method gets its caller from {@link #login}, and can do nothing without one. */
@Singleton
class TokenInterceptor implements ServerInterceptor {
    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
    private static final Context.Key<CompletableFuture<Login>> LOGIN = Context.key("login");
    private static final Context.Key<Supplier<Origin>> ORIGIN = Context.key("origin");

    private final Authenticator authenticator;
    private final Reads reads;

    TokenInterceptor(Authenticator authenticator, Reads reads) {
        this.authenticator = authenticator;
        this.reads = reads;
    }

    /** The login of the call that is being handled. */
    static CompletableFuture<Login> login() {
        return requireNonNull(LOGIN.get());
    }

    static Supplier<Origin> origin() {
        return requireNonNull(ORIGIN.get());
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        CompletableFuture<Login> login = authenticator.login(headers.get(AUTHORIZATION));
        Supplier<Origin> origin = () -> new Origin(
                "gRPC " + call.getMethodDescriptor().getBareMethodName(),
                call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress peer
                        ? peer.getHostString()
                        : null,
                login.exceptionally(refused -> null).getNow(null));
        if (login.isCompletedExceptionally()) {
            StatusRuntimeException status = Statuses.of(
                    reads.failed(login.handle((none, failure) -> failure).join(), origin.get()));
            call.close(status.getStatus(), requireNonNull(status.getTrailers()));
            return new ServerCall.Listener<>() {};
        }
        return Contexts.interceptCall(Context.current().withValues(LOGIN, login, ORIGIN, origin), call, headers, next);
    }
}
