package dev.rekindle.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.runtime.Settings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Checks bearer tokens. There is no anonymous mode. */
@Startup
@Singleton
public class Authenticator {
    private static final String SCHEME = "Bearer ";

    private final byte[] adminToken;

    Authenticator(Settings settings) {
        this.adminToken = settings.adminToken().getBytes(UTF_8);
    }

    /** Takes the value of the Authorization header. The comparison's time depends only on what the caller sent. */
    public void check(@Nullable String authorization) {
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new RekindleException(
                    ErrorCode.UNAUTHENTICATED, "Send a token as \"Authorization: Bearer <token>\".");
        }
        if (!MessageDigest.isEqual(
                authorization.substring(SCHEME.length()).strip().getBytes(UTF_8), adminToken)) {
            throw new RekindleException(ErrorCode.UNAUTHENTICATED, "The token is not valid.");
        }
    }
}
