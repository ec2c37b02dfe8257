package dev.rekindle.access.identity;

import static dev.rekindle.access.identity.Node.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.access.Login;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.User;
import dev.rekindle.core.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ApiTokensTest {
    private final Node node = new Node();

    @BeforeEach
    void addUsers() {
        node.put(Kinds.USER, "viewer", Node.local("sales"));
        node.put(Kinds.USER, "other", Node.local());
    }

    @Test
    void aTokenStandsForItsUserAndOnlyItsHashIsKept() {
        String token = node.tokenFor("viewer");
        assertThat(node.who(token)).isEqualTo(new Principal("viewer", false, List.of("sales"), Map.of()));
        assertThat(node.who("viewer", token).name()).isEqualTo("viewer");
        assertThat(node.current().all(Kinds.TOKEN).toString()).doesNotContain(token.substring(token.length() - 20));
        assertRefused("not valid", () -> node.who("other", token));
        assertRefused("not valid", () -> node.who("admin", token));
        assertRefused("not valid", () -> node.who("viewer", Node.ADMIN_TOKEN));
        for (String wrong : List.of("", "rkt_", token + "0", token.substring(0, token.length() - 1) + "x")) {
            assertRefused("not valid", () -> node.who(wrong));
        }
    }

    @Test
    void thePrincipalIsOneInstanceUntilItChanges() {
        String token = node.tokenFor("viewer");
        Principal first = node.who(token);
        node.put(Kinds.USER, "other", Node.local("stock"));
        assertThat(node.who(token)).isSameAs(first);
        node.put(Kinds.USER, "viewer", Node.local("stock"));
        assertThat(node.who(token).groups()).containsExactly("stock");
    }

    @Test
    void expiryDisablingAndRevocationReachALoginThatIsHeld() {
        Login login = node.identities.byToken(node.tokenFor("viewer")).join();
        Runnable request = () -> login.principal(node.current());
        node.pass(Duration.ofDays(89));
        Principal viewer = login.principal(node.current());
        node.put(Kinds.USER, "viewer", new User(false, true, List.of(), Map.of()));
        assertRefused("disabled", request);
        node.pass(Duration.ofDays(1));
        assertRefused("expired", request);

        String name = node.current().all(Kinds.TOKEN).iterator().next().name();
        Principal other = node.who(node.tokenFor("other"));
        assertRefused(
                ErrorCode.NOT_FOUND,
                "no such token",
                () -> node.tokens.revoke(other, name).join());
        node.tokens.revoke(viewer, name).join();
        assertRefused("not valid", request);
    }

    @Test
    void anUnconfirmedNodeCallsNoCredentialInvalid() {
        node.isConfirmed = false;
        assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "lease", () -> node.who("rkt_unknown"));
        assertRefused(ErrorCode.RIGHTS_UNCONFIRMED, "lease", () -> node.who("viewer", "a password"));
        assertThat(node.who(Node.ADMIN_TOKEN)).isSameAs(Principal.ADMIN);
    }

    @Test
    void aBatchWithAnUnknownUserMakesNoTokens() {
        assertRefused(
                ErrorCode.NOT_FOUND,
                "nobody",
                () -> node.tokens
                        .issue("test", List.of("viewer", "nobody"), Duration.ofHours(1), null)
                        .join());
        assertThat(node.current().all(Kinds.TOKEN)).isEmpty();
    }
}
