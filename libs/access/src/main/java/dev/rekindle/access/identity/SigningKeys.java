package dev.rekindle.access.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import dev.rekindle.catalog.kinds.Oidc;
import dev.rekindle.core.Threads;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One issuer's public keys. They are fetched when they are old or a token names an unknown one, but never more often
 * than {@link #MIN_INTERVAL}, since anyone can send such a token. No thread waits for a fetch but the one that makes it.
 */
final class SigningKeys {
    static final Duration MIN_INTERVAL = Duration.ofSeconds(5);
    static final Duration REFRESH_AFTER = Duration.ofMinutes(5);

    /** How long keys outlast an issuer that does not answer. */
    static final Duration MAX_AGE = Duration.ofHours(1);

    private static final Logger LOG = LoggerFactory.getLogger(SigningKeys.class);
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int MAX_BYTES = 1 << 20;

    private final String provider;
    private final Oidc oidc;
    private final Clock clock;
    private JWKSet keys = new JWKSet();
    private Instant fetchedAt = Instant.EPOCH;
    private Instant triedAt = Instant.EPOCH;

    /** The last attempt, which tells whether it got keys. */
    private CompletableFuture<Boolean> attempt = completedFuture(false);

    SigningKeys(String provider, Oidc oidc, Clock clock) {
        this.provider = provider;
        this.oidc = oidc;
        this.clock = clock;
    }

    /** Those that may have signed a token with this header. */
    synchronized CompletableFuture<List<JWK>> candidates(JWSHeader header) {
        List<JWK> known = select(header);
        if (!known.isEmpty() && age(fetchedAt).compareTo(REFRESH_AFTER) < 0) {
            return completedFuture(known);
        }
        if (attempt.isDone() && age(triedAt).compareTo(MIN_INTERVAL) >= 0) {
            triedAt = clock.instant();
            attempt = CompletableFuture.supplyAsync(this::refresh, task -> Threads.start("keys", task))
                    .completeOnTimeout(false, 3L * TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
        }
        return attempt.thenApply(fetched -> {
            List<JWK> found = select(header);
            if (found.isEmpty() && !fetched) {
                throw Refusals.providerUnavailable();
            }
            return found;
        });
    }

    private synchronized List<JWK> select(JWSHeader header) {
        return age(fetchedAt).compareTo(MAX_AGE) < 0
                ? new JWKSelector(JWKMatcher.forJWSHeader(header)).select(keys)
                : List.of();
    }

    /** A clock that is set back makes things look old, rather than new for ever. */
    private Duration age(Instant since) {
        return Duration.between(since, clock.instant()).abs();
    }

    private boolean refresh() {
        try {
            JWKSet fetched = JWKSet.parse(get(oidc.jwksUrl() == null ? discover() : oidc.jwksUrl()));
            synchronized (this) {
                keys = fetched.toPublicJWKSet();
                fetchedAt = clock.instant();
            }
            return true;
        } catch (IOException | ParseException | RuntimeException e) {
            LOG.warn("The keys of Provider/{} cannot be fetched: {}", provider, e.toString());
            return false;
        }
    }

    private String discover() throws IOException, ParseException {
        Map<String, Object> document =
                JSONObjectUtils.parse(get(oidc.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration"));
        if (!oidc.issuer().equals(document.get("issuer"))) {
            throw new IOException("the discovery document names another issuer");
        }
        if (document.get("jwks_uri") instanceof String url
                && Oidc.isProtected(url)
                && (url.startsWith("https:") || oidc.issuer().startsWith("http:"))) {
            return url;
        }
        throw new IOException("the discovery document has no jwks_uri with https");
    }

    private String get(String url) throws IOException {
        return new DefaultResourceRetriever(
                TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES, true, Trust.sockets(oidc.caFile())) {
            @Override
            protected HttpURLConnection openHTTPConnection(URL target) throws IOException {
                HttpURLConnection connection = super.openHTTPConnection(target);
                connection.setInstanceFollowRedirects(false);
                return connection;
            }
        }.retrieveResource(URI.create(url).toURL()).getContent();
    }
}
