package dev.rekindle.access.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.rekindle.access.Login;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Oidc;
import dev.rekindle.catalog.kinds.Provider;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Verifies signed tokens, off the caller's thread, and knows them by their hash from then on. */
final class OidcTokens {
    private static final int MAX_LENGTH = 16 * 1024;
    private static final int MIN_RSA_BITS = 2048;

    /** An issuer's clock may run ahead. Expiry gets no such allowance. */
    private static final Duration EARLY = Duration.ofMinutes(1);

    private final Clock clock;
    private final Workers workers = new Workers("oidc", Runtime.getRuntime().availableProcessors());
    private final Cache<Providers.Version, SigningKeys> keys =
            Caffeine.newBuilder().expireAfterAccess(SigningKeys.MAX_AGE).build();

    /** A token that lives long is verified again now and then, in case its key has been withdrawn. */
    private final Cache<HashCode, Verified> verified = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
            .<HashCode, Verified>weigher((hash, token) -> token.length())
            .expireAfterWrite(SigningKeys.MAX_AGE)
            .build();

    private record Verified(OidcLogin login, int length) {}

    private record Parsed(SignedJWT token, JWTClaimsSet claims, Entity<Provider> provider, Oidc oidc) {}

    OidcTokens(Clock clock) {
        this.clock = clock;
    }

    /** A JSON header in Base64, and two more parts. */
    static boolean resembles(String text) {
        return text.startsWith("ey") && text.indexOf('.') != text.lastIndexOf('.');
    }

    CompletableFuture<Login> login(String text, Catalog catalog) {
        if (text.length() > MAX_LENGTH) {
            throw Refusals.unauthenticated("A token may have at most " + MAX_LENGTH + " characters.");
        }
        HashCode hash = Hashing.sha256().hashString(text, UTF_8);
        Verified known = verified.getIfPresent(hash);
        if (known != null && known.login().provider.standsIn(catalog)) {
            return completedFuture(known.login());
        }
        return workers.run(() -> parse(text, catalog))
                .thenCompose(parsed -> keysOf(parsed)
                        .candidates(parsed.token().getHeader())
                        .thenCompose(candidates -> workers.run(() -> verify(parsed, candidates))))
                .thenApply(login -> {
                    verified.put(hash, new Verified(login, text.length()));
                    return login;
                });
    }

    private SigningKeys keysOf(Parsed parsed) {
        return keys.get(
                Providers.Version.of(parsed.provider()),
                version -> new SigningKeys(version.name(), parsed.oidc(), clock));
    }

    /** The issuer, not yet verified, only chooses whose keys to try. Keys that the token offers are never used. */
    private static Parsed parse(String text, Catalog catalog) {
        SignedJWT token;
        JWTClaimsSet claims;
        try {
            token = SignedJWT.parse(text);
            claims = token.getJWTClaimsSet();
        } catch (ParseException | RuntimeException malformed) {
            throw Refusals.invalidToken();
        }
        JWSAlgorithm algorithm = token.getHeader().getAlgorithm();
        if (!JWSAlgorithm.Family.RSA.contains(algorithm) && !JWSAlgorithm.Family.EC.contains(algorithm)) {
            throw Refusals.unauthenticated("The token must be signed with RSA or ECDSA.");
        }
        for (Entity<Provider> provider : catalog.all(Kinds.PROVIDER)) {
            Oidc oidc = provider.spec().oidc();
            if (oidc != null && oidc.issuer().equals(claims.getIssuer())) {
                return new Parsed(token, claims, provider, oidc);
            }
        }
        throw Refusals.unauthenticated("No provider has the token's issuer.");
    }

    private OidcLogin verify(Parsed parsed, List<JWK> candidates) {
        if (candidates.stream().noneMatch(key -> signed(parsed.token(), key))) {
            throw Refusals.unauthenticated("The token is not signed with a key of its issuer's.");
        }
        JWTClaimsSet claims = parsed.claims();
        if (parsed.oidc().audience().stream().noneMatch(claims.getAudience()::contains)) {
            throw Refusals.unauthenticated("The token is meant for another audience.");
        }
        if (claims.getExpirationTime() == null) {
            throw Refusals.unauthenticated("The token has no expiry.");
        }
        long expiresAt = claims.getExpirationTime().toInstant().toEpochMilli();
        if (clock.millis() >= expiresAt) {
            throw Refusals.expiredToken();
        }
        if (claims.getNotBeforeTime() != null
                && claims.getNotBeforeTime().toInstant().isAfter(clock.instant().plus(EARLY))) {
            throw Refusals.unauthenticated("The token is not valid yet.");
        }
        Principal claimed = Claims.principal(parsed.provider().spec(), parsed.oidc(), claims.getClaims());
        return new OidcLogin(Providers.Version.of(parsed.provider()), claimed, expiresAt, clock);
    }

    private static boolean signed(SignedJWT token, JWK key) {
        try {
            if (key instanceof RSAKey rsa) {
                return rsa.size() >= MIN_RSA_BITS && token.verify(new RSASSAVerifier(rsa));
            }
            return key instanceof ECKey curve && token.verify(new ECDSAVerifier(curve));
        } catch (JOSEException unsuitable) {
            return false;
        }
    }
}
