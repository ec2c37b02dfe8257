package dev.rekindle.access.identity;

import static dev.rekindle.access.identity.Node.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jwt.PlainJWT;
import dev.rekindle.access.Login;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Oidc;
import dev.rekindle.catalog.kinds.Provider;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.testkit.Authority;
import dev.rekindle.testkit.Issuer;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OidcTest {
    private final Node node = new Node();
    private final Issuer issuer = Issuer.start();

    @BeforeEach
    void addProvider() {
        node.put(Kinds.PROVIDER, "sso", provider(null, oidc(issuer.url(), null, null)));
    }

    @AfterEach
    void stop() {
        issuer.close();
    }

    @Test
    void claimsGiveGroupsAndAttributesAndAStoredUserAddsToThem() {
        String token = issuer.sign(issuer.claims("viewer")
                .claim("realm_access", Map.of("roles", List.of("sales", "admin")))
                .claim("administrator", true)
                .claim("https://example.org/app", Map.of("store", 7)));
        Principal claimed = node.who(token);
        assertThat(claimed)
                .isEqualTo(new Principal("viewer", false, List.of("sales", "admin"), Map.of("store", List.of("7"))));
        assertThat(node.identities.byToken(token)).isCompleted();
        assertThat(node.who("viewer", token)).isSameAs(claimed);
        assertRefused("not valid", () -> node.who("other", token));

        node.put(Kinds.USER, "viewer", Node.of("sso", true, false, "stock"));
        assertThat(node.who(token).groups()).containsExactly("stock", "sales", "admin");
        assertThat(node.who(token).administrator()).isTrue();
        assertThat(node.who(token)).isSameAs(node.who(token));
        node.put(Kinds.USER, "viewer", Node.of("sso", false, true));
        assertRefused("disabled", () -> node.who(token));
        assertThat(issuer.keyFetches()).isEqualTo(1);
    }

    @Test
    void badClaimsAreRefused() {
        Date later = Date.from(node.now.plusSeconds(600));
        Map.of(
                        "issuer", issuer.claims("viewer").issuer(issuer.url() + "/other"),
                        "another audience", issuer.claims("viewer").audience("mail"),
                        "audience", issuer.claims("viewer").claim("aud", null),
                        "no expiry", issuer.claims("viewer").expirationTime(null),
                        "expired", issuer.claims("viewer").expirationTime(Date.from(node.now.minusSeconds(1))),
                        "not valid yet", issuer.claims("viewer").notBeforeTime(later),
                        "no name", issuer.claims(" "),
                        "not a list", issuer.claims("viewer").claim("realm_access", Map.of("roles", Map.of("a", 1))),
                        "only points", issuer.claims("viewer").claim("_claim_names", Map.of("realm_access.roles", "x")))
                .forEach((message, claims) -> assertRefused(message, () -> node.who(issuer.sign(claims))));
    }

    @Test
    void onlyTheIssuersOwnSignatureCounts() throws Exception {
        String keyId = issuer.key().getKeyID();
        try (Issuer stranger = Issuer.start()) {
            assertRefused("not signed", () -> node.who(Issuer.sign(issuer.claims("viewer"), stranger.key(), keyId)));
        }
        JWK publicKeyAsSecret = new OctetSequenceKey.Builder(
                        issuer.key().toRSAKey().toPublicKey().getEncoded())
                .build();
        assertRefused("RSA or ECDSA", () -> node.who(Issuer.sign(issuer.claims("viewer"), publicKeyAsSecret, keyId)));
        assertRefused(
                "not valid", () -> node.who(new PlainJWT(issuer.claims("viewer").build()).serialize()));
        String[] own = token("viewer").split("\\.");
        String[] other = token("other").split("\\.");
        assertRefused("not signed", () -> node.who(String.join(".", own[0], other[1], own[2])));
        assertRefused("not valid", () -> node.who("ey.!.!"));
        assertRefused("at most", () -> node.who("ey.." + "A".repeat(20_000)));
    }

    @Test
    void rotatedKeysAreFetchedAtABoundedRate() {
        node.who(token("viewer"));
        JWK withdrawn = issuer.key();
        issuer.rotate();
        for (int i = 0; i < 20; i++) {
            assertRefused("not signed", () -> node.who(token("viewer")));
        }
        assertThat(issuer.keyFetches()).isEqualTo(1);
        node.pass(SigningKeys.MIN_INTERVAL);
        assertThat(node.who(token("viewer")).name()).isEqualTo("viewer");
        assertRefused(
                "not signed", () -> node.who(Issuer.sign(issuer.claims("viewer"), withdrawn, withdrawn.getKeyID())));
        assertThat(issuer.keyFetches()).isEqualTo(2);
    }

    @Test
    void keysOutlastAnOutageForAWhile() {
        node.who(token("viewer"));
        issuer.close();
        node.pass(SigningKeys.REFRESH_AFTER);
        assertThat(node.who(token("other")).name()).isEqualTo("other");
        node.pass(SigningKeys.MAX_AGE);
        assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "cannot be asked", () -> node.who(token("other")));
    }

    @Test
    void expiryAndChangesToTheProviderReachALoginThatIsHeld() {
        String token = token("viewer");
        Login login = node.identities.byToken(token).join();
        node.put(Kinds.USER, "stored", Node.of("sso", false, false));
        String apiToken = node.tokenFor("stored");
        node.put(Kinds.PROVIDER, "sso", provider("sso-", oidc(issuer.url(), null, null)));
        assertRefused("changed or removed", () -> login.principal(node.current()));
        assertThat(node.who(token).name()).isEqualTo("sso-viewer");
        node.pass(Duration.ofDays(2));
        assertRefused("expired", () -> node.who(token));
        assertThat(node.who(apiToken).name()).isEqualTo("stored");
        node.delete(Kinds.PROVIDER, "sso");
        assertRefused("No provider", () -> node.who(token));
        assertRefused("gone", () -> node.who(apiToken));
    }

    @Test
    void aClaimTakesNoNameThatIsAnothers() {
        node.put(Kinds.PROVIDER, "partner", provider("partner-", oidc("https://partner.invalid", null, null)));
        node.put(Kinds.USER, "local", Node.local());
        node.put(Kinds.USER, "theirs", Node.of("partner", false, false));
        for (String name : List.of("admin", "Admin", "local", "theirs", "partner-unstored")) {
            assertRefused("does not belong", () -> node.who(token(name)));
        }
        assertThatThrownBy(() ->
                        node.put(Kinds.PROVIDER, "third", provider(null, oidc("https://third.invalid", null, null))))
                .hasMessageContaining("userPrefix");
    }

    @Test
    void anAddressIsANameOnlyOnceVerified() {
        node.put(Kinds.PROVIDER, "sso", provider(null, oidc(issuer.url(), null, "email")));
        var claims = issuer.claims("1").claim("email", "viewer@example.org");
        assertRefused("not verified", () -> node.who(issuer.sign(claims)));
        assertThat(node.who(issuer.sign(claims.claim("email_verified", true))).name())
                .isEqualTo("viewer@example.org");
    }

    @Test
    void keysComeOnlyOverVerifiedTls() {
        try (Authority authority = new Authority();
                Issuer secure = Issuer.start(authority.issue("localhost"));
                Issuer misnamed = Issuer.start(authority.issue("elsewhere.invalid"))) {
            String ca = authority.file().toString();
            node.put(Kinds.PROVIDER, "sso", provider(null, oidc(secure.url(), ca, null)));
            String token = secure.sign(secure.claims("viewer"));
            assertThat(node.who(token).name()).isEqualTo("viewer");
            node.put(Kinds.PROVIDER, "sso", provider(null, oidc(secure.url(), null, null)));
            assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "cannot be asked", () -> node.who(token));
            node.put(Kinds.PROVIDER, "sso", provider(null, oidc(misnamed.url(), ca, null)));
            assertRefused(
                    ErrorCode.RIGHTS_UNCONFIRMED,
                    "cannot be asked",
                    () -> node.who(misnamed.sign(misnamed.claims("viewer"))));
        }
        assertThatThrownBy(
                        () -> node.put(Kinds.PROVIDER, "sso", provider(null, oidc("http://sso.invalid", null, null))))
                .hasMessageContaining("https");
    }

    private String token(String subject) {
        return issuer.sign(issuer.claims(subject));
    }

    private static Provider provider(String prefix, Oidc oidc) {
        return new Provider(prefix, null, oidc, null);
    }

    private static Oidc oidc(String url, String caFile, String userClaim) {
        return new Oidc(
                url,
                List.of(Issuer.AUDIENCE),
                null,
                caFile,
                userClaim,
                "realm_access.roles",
                Map.of("store", "https://example.org/app.store"));
    }
}
