package dev.rekindle.access.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rekindle.access.Login;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Provider;
import dev.rekindle.core.RekindleException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Finds the login behind a credential of any type. No method blocks or throws: a refusal fails the future. */
public final class Identities {
    private final byte[] adminToken;
    private final Definitions definitions;
    private final Clock clock;
    private final ApiTokens apiTokens;
    private final OidcTokens oidcTokens;
    private final Cache<Providers.Version, DirectoryPasswords> directories =
            Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).build();

    public Identities(String adminToken, Definitions definitions, Clock clock) {
        this.adminToken = adminToken.getBytes(UTF_8);
        this.definitions = definitions;
        this.clock = clock;
        this.apiTokens = new ApiTokens(definitions, clock);
        this.oidcTokens = new OidcTokens(clock);
    }

    public CompletableFuture<Login> byToken(String token) {
        if (isAdminToken(token)) {
            return completedFuture(Login.ADMIN);
        }
        return confirmed(catalog -> OidcTokens.resembles(token)
                ? oidcTokens.login(token, catalog)
                : completedFuture(apiTokens.login(token, catalog)));
    }

    /** The password may be any token of that user's. What looks like a token is never sent to a directory. */
    public CompletableFuture<Login> byPassword(String user, String password) {
        if (isAdminToken(password) || ApiTokens.resembles(password) || OidcTokens.resembles(password)) {
            return byToken(password).thenApply(login -> {
                if (!login.principal(definitions.current()).name().equals(user)) {
                    throw Refusals.wrongPassword();
                }
                return login;
            });
        }
        return confirmed(catalog -> {
            Entity<Provider> provider = Providers.ownerOf(catalog, user)
                    .filter(owner -> owner.spec().ldap() != null)
                    .orElseThrow(Refusals::wrongPassword);
            return directories
                    .get(Providers.Version.of(provider), unused -> new DirectoryPasswords(provider, definitions, clock))
                    .login(user, password);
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
