package dev.rekindle.access.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.access.Login;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.core.RekindleException;
import java.security.MessageDigest;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Finds the login behind a credential of any type. No method blocks or throws: a refusal fails the future. */
public final class Identities {
    private static final CompletableFuture<Login> ADMIN = completedFuture(Login.ADMIN);

    private final byte[] adminToken;
    private final Definitions definitions;
    private final ApiTokens tokens;

    public Identities(String adminToken, Definitions definitions, Clock clock) {
        this.adminToken = adminToken.getBytes(UTF_8);
        this.definitions = definitions;
        this.tokens = new ApiTokens(definitions, clock);
    }

    public CompletableFuture<Login> byToken(String token) {
        if (isAdminToken(token)) {
            return ADMIN;
        }
        return confirmed(catalog -> completedFuture(tokens.login(token, catalog)));
    }

    /** The password may be any token of that user's. */
    public CompletableFuture<Login> byPassword(String user, String password) {
        return byToken(password).thenApply(login -> {
            if (!login.principal(definitions.current()).name().equals(user)) {
                throw Refusals.invalidToken();
            }
            return login;
        });
    }

    /** A node that may be behind cannot tell a wrong credential from a new one. */
    private CompletableFuture<Login> confirmed(Function<Catalog, CompletableFuture<Login>> attempt) {
        try {
            return attempt.apply(definitions.confirmed());
        } catch (RekindleException refused) {
            return CompletableFuture.failedFuture(refused);
        }
    }

    /** The comparison's time depends only on what the caller sent. */
    private boolean isAdminToken(String token) {
        return MessageDigest.isEqual(token.getBytes(UTF_8), adminToken);
    }
}
