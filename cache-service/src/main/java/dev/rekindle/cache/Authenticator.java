package dev.rekindle.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.access.Caller;
import dev.rekindle.access.Login;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.runtime.Settings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns credentials into logins, for every protocol. There is no anonymous mode. No method blocks. */
@Startup
@Singleton
public class Authenticator {
    private static final String SCHEME = "Bearer ";

    private final byte[] adminToken;
    private final Definitions definitions;

    Authenticator(Settings settings, Definitions definitions) {
        this.adminToken = settings.adminToken().getBytes(UTF_8);
        this.definitions = definitions;
    }

    /** Takes the value of an Authorization header. */
    public CompletableFuture<Login> login(@Nullable String authorization) {
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return refused("Send a token as \"Authorization: Bearer <token>\".");
        }
        return login(
                Principal.ADMIN.name(), authorization.substring(SCHEME.length()).strip());
    }

    /** The password may be any token of that user's. The comparison's time depends only on what the caller sent. */
    public CompletableFuture<Login> login(String user, String password) {
        return MessageDigest.isEqual(password.getBytes(UTF_8), adminToken) && user.equals(Principal.ADMIN.name())
                ? completedFuture(Login.ADMIN)
                : refused("The token is not valid.");
    }

    /** The login's rights at this moment. */
    public Caller caller(Login login) {
        return Caller.of(login, definitions);
    }

    private static CompletableFuture<Login> refused(String message) {
        return CompletableFuture.failedFuture(new RekindleException(ErrorCode.UNAUTHENTICATED, message));
    }
}
