package dev.rekindle.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.access.identity.Users;
import dev.rekindle.catalog.history.HistoryEntry;
import dev.rekindle.core.query.Asker;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final Query QUERY = new Query("shop", "select 1");

    private final Rig rig = new Rig("""
            {kind: Provider, name: sso, userPrefix: "sso:", oidc: {issuer: "https://issuer.example", audience: rekindle}}
            {kind: User, name: ana, groups: [sales], attributes: {store: 1}}
            {kind: User, name: bi, actAs: {users: ana}}
            {kind: Token, name: of-ana, user: ana, expiresAt: "2999-01-01T00:00:00Z", hash: "00"}
            {kind: Token, name: of-bi, user: bi, expiresAt: "2999-01-01T00:00:00Z", hash: "00"}
            {kind: Grant, name: sales, on: Source/shop, to: {groups: sales}, access: read-only}
            {kind: Mapping, name: store, source: shop, to: {groups: sales}, settings: {app.store: ":store"}}
            {kind: Query, name: total, source: shop, sql: "select 2"}
            {kind: Dashboard, name: board, tiles: [{query: total}]}
            {kind: Grant, name: board, on: Dashboard/board, to: {users: ana}, access: read-only}
            """);
    private final Map<String, Asker.Claims> claims = new HashMap<>();
    private final Replay replay = new Replay(rig::catalog, user -> Optional.ofNullable(claims.get(user)));

    @Test
    void aReadIsMadeAgainUnderTheRightsThatItsCallerHasNow() {
        Request asked = rig.as("ana").permit(QUERY.withSettings(Map.of("timezone", "UTC")), Freshness.STRICT);
        rig.apply("{kind: User, name: ana, groups: [sales], attributes: {store: 2}}");

        assertThat(again(asked).orElseThrow().query().settings())
                .isEqualTo(Map.of("timezone", "UTC", "app.store", "2"));
        rig.delete("Grant", "sales");
        assertThat(again(asked)).isEmpty();
    }

    @Test
    void anAssumedIdentityNeedsBothUsersAndTheRightToAssumeIt() {
        Request asked = rig.as("bi").permit(QUERY.withSettings(Map.of(Caller.ACT_AS, "ana")), Freshness.BOUNDED);

        assertThat(again(asked)).map(Request::caller).contains("ana");
        rig.apply("{kind: User, name: bi}");
        assertThat(again(asked)).isEmpty();
    }

    @Test
    void aCallerWhoseLastTokenIsRevokedOrHasExpiredIsNotReadFor() {
        Request own = rig.as("ana").permit(QUERY, Freshness.BOUNDED);
        Request assumed = rig.as("bi").permit(QUERY.withSettings(Map.of(Caller.ACT_AS, "ana")), Freshness.BOUNDED);

        rig.delete("Token", "of-ana");
        assertThat(again(own)).isEmpty();
        assertThat(again(assumed)).isPresent();
        rig.apply("{kind: Token, name: old, user: ana, expiresAt: \"2020-01-01T00:00:00Z\", hash: \"00\"}");
        assertThat(again(own)).isEmpty();
        rig.apply("{kind: Token, name: next, user: ana, expiresAt: \"2999-01-01T00:00:00Z\", hash: \"00\"}");
        assertThat(again(own)).isPresent();
        rig.delete("Token", "of-bi");
        assertThat(again(assumed)).isEmpty();
    }

    @Test
    void aTileIsRunAsItIsNowDefinedAndOnlyThroughItsDashboard() {
        rig.delete("Grant", "sales");
        Invocation board = new Invocation("board", Map.of(), Map.of(), Freshness.BOUNDED);
        Request asked =
                SavedReads.dashboard(rig.as("ana"), board).permit("total").request();
        rig.apply("{kind: Query, name: total, source: shop, sql: \"select 3\"}");

        assertThat(again(asked).orElseThrow().query().sql()).isEqualTo("select 3");
        rig.apply("{kind: User, name: ana, disabled: true}");
        assertThat(again(asked)).isEmpty();
    }

    @Test
    void aUserWhoExistsOnlyByClaimsHasThoseOfTheirLatestToken() {
        Asker.Claims sales = new Asker.Claims("sso", 1, List.of("sales"), Map.of("store", List.of("7")));
        Request asked = Caller.of(Users.loginOf("sso:cy", sales), rig.catalog()).permit(QUERY, Freshness.BOUNDED);
        assertThat(again(asked)).isEmpty();

        claims.put("sso:cy", sales);
        assertThat(again(asked).orElseThrow().query().settings()).containsEntry("app.store", "7");
        claims.put("sso:cy", new Asker.Claims("sso", 1, List.of(), Map.of()));
        assertThat(again(asked)).isEmpty();
        claims.put("sso:cy", new Asker.Claims("sso", 0, sales.groups(), sales.attributes()));
        assertThat(again(asked)).isEmpty();
        claims.put("sso:cy", sales);
        rig.apply("{kind: User, name: \"sso:cy\", provider: sso, disabled: true}");
        assertThat(again(asked)).isEmpty();
    }

    private Optional<Request> again(Request asked) {
        HistoryEntry.Cost cost = new HistoryEntry.Cost(0, 0, null);
        return replay.request(HistoryEntry.imported(
                "", "", new CacheKey(""), asked, cost, HistoryEntry.Imported.NONE, Instant.now()));
    }
}
