package dev.rekindle.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.access.Caller;
import dev.rekindle.access.Login;
import dev.rekindle.access.identity.ApiTokens;
import dev.rekindle.access.identity.Identities;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.runtime.Settings;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.time.Clock;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns credentials into logins, for every protocol. There is no anonymous mode. No method blocks. */
@Startup
@Singleton
public class Authenticator {
    private static final String BEARER = "Bearer ";
    private static final String BASIC = "Basic ";

    private final Identities identities;
    private final Definitions definitions;

    Authenticator(Settings settings, Definitions definitions) {
        this.identities = new Identities(settings.adminToken(), definitions, Clock.systemUTC());
        this.definitions = definitions;
    }

    /** Takes the value of an Authorization header. */
    public CompletableFuture<Login> login(@Nullable String authorization) {
        if (authorization != null && hasScheme(authorization, BEARER)) {
            return identities.byToken(authorization.substring(BEARER.length()).strip());
        }
        if (authorization != null && hasScheme(authorization, BASIC)) {
            return basic(authorization.substring(BASIC.length()).strip());
        }
        return refused("Send a token as \"Authorization: Bearer <token>\".");
    }

    /** For one connection. */
    public KnownLogins knownLogins() {
        return new KnownLogins();
    }

    /**
     * Finds the logins that can be told at once. The last API token is not hashed again: its login is checked against the
     * catalog and the clock at each use, as a session's is.
     */
    public final class KnownLogins {
        private byte[] lastToken = new byte[0];
        private @Nullable Login last;

        private KnownLogins() {}

        /** Null refuses nothing. */
        public @Nullable Login of(@Nullable String authorization) {
            if (authorization == null || !hasScheme(authorization, BEARER)) {
                return null;
            }
            byte[] given = authorization.getBytes(UTF_8);
            if (last != null && MessageDigest.isEqual(given, lastToken)) {
                return last;
            }
            CompletableFuture<Login> attempt = login(authorization);
            Login login = attempt.isDone() && !attempt.isCompletedExceptionally() ? attempt.join() : null;
            last = ApiTokens.resembles(authorization.substring(BEARER.length())) ? login : null;
            lastToken = given;
            return login;
        }
    }

    /** The password may be any token of that user's, or their password in a directory. */
    public CompletableFuture<Login> login(String user, String password) {
        return identities.byPassword(user, password);
    }

    /** The login's rights at this moment. */
    public Caller caller(Login login) {
        return Caller.of(login, definitions);
    }

    private CompletableFuture<Login> basic(String encoded) {
        String pair;
        try {
            pair = new String(Base64.getDecoder().decode(encoded), UTF_8);
        } catch (IllegalArgumentException notBase64) {
            pair = "";
        }
        int colon = pair.indexOf(':');
        return colon < 0
                ? refused("Basic credentials are user:password in Base64.")
                : login(pair.substring(0, colon), pair.substring(colon + 1));
    }

    private static boolean hasScheme(String authorization, String scheme) {
        return authorization.regionMatches(true, 0, scheme, 0, scheme.length());
    }

    private static CompletableFuture<Login> refused(String message) {
        return CompletableFuture.failedFuture(new RekindleException(ErrorCode.UNAUTHENTICATED, message));
    }
}
