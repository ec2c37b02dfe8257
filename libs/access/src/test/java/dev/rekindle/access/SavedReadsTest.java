package dev.rekindle.access;

import static dev.rekindle.access.Rig.assertRefused;
import static dev.rekindle.core.ErrorCode.INVALID_REQUEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SavedReadsTest {
    private final Rig rig = new Rig("""
            {kind: Source, name: shop, url: "postgresql://app@localhost/shop", properties: {maxStale: 1m, warm: false}}
            {kind: User, name: viewer}
            {kind: Folder, name: top, properties: {maxStale: 5s, auditReads: true}}
            {kind: Folder, name: low, folder: top, properties: {auditReads: false, warm: true}}
            {kind: Query, name: sales, folder: low, source: shop, sql: "select :day, :n where r in (:regions)",
             parameters: {day: {type: date}, n: {type: integer, default: 7},
              regions: {type: text, list: true, required: true, allowed: [north, south]}}}
            {kind: Query, name: live, source: shop, sql: select 1, properties: {cache: false}}
            {kind: Query, name: exact, source: shop, sql: select 2, properties: {consistency: strict}}
            {kind: Dashboard, name: board, parameters: {regions: {type: text, default: north}},
             tiles: [{query: sales, values: {n: 1}}, {query: live}, {query: exact}]}
            {kind: Grant, name: a, on: Dashboard/board, to: {users: viewer}, access: read-only}
            {kind: Grant, name: b, on: Query/live, to: {users: viewer}, access: deny}
            """);

    @Test
    void parametersAreBoundByType() {
        Query query = run("sales", Map.of("regions", List.of("north", "south"), "n", List.of("+08")))
                .request()
                .query();
        assertThat(query.sql()).isEqualTo("select $1, $2 where r = any ($3)");
        assertThat(query.params()).containsExactly(null, "8", "{\"north\",\"south\"}");
        assertThat(query.paramTypes()).containsExactly(1082, 23, 1009);

        List<String> north = List.of("north");
        assertRefused(INVALID_REQUEST, "is required", () -> run("sales", Map.of()));
        assertRefused(INVALID_REQUEST, "at least one", () -> run("sales", Map.of("regions", List.of())));
        assertRefused(INVALID_REQUEST, "one of: north", () -> run("sales", Map.of("regions", List.of("east"))));
        assertRefused(INVALID_REQUEST, "a date", () -> run("sales", Map.of("regions", north, "day", List.of("today"))));
        assertRefused(INVALID_REQUEST, "no parameter named", () -> run("sales", Map.of("regions", north, "x", north)));
    }

    @Test
    void propertiesComeFromTheNearestLevelAndAuditingFromAny() {
        Permit sales = run("sales", Map.of("regions", List.of("north")));
        assertThat(sales.request().freshness().maxStale()).hasSeconds(5);
        assertThat(sales.request().warm()).isTrue();
        assertThat(sales.audited()).isTrue();
        assertThat(sales.request().restrictions().isScreened()).isTrue();
        assertThat(run("live", Map.of()).request().freshness()).isEqualTo(Freshness.BYPASS);
        assertThat(run("exact", Map.of()).request().freshness()).isEqualTo(Freshness.STRICT);

        Permit free = rig.admin().allow(new Query("shop", "select 1"), Freshness.BOUNDED);
        assertThat(free.request().freshness().maxStale()).hasMinutes(1);
        assertThat(free.request().warm()).isFalse();
        assertThat(free.audited()).isFalse();
    }

    @Test
    void aDashboardCoversItsTilesOnlyAsItExposesThem() {
        SavedReads.Board board = SavedReads.dashboard(rig.as("viewer"), invocation("board", Map.of()));
        assertThat(board.permit("sales").request().query().params()).containsExactly(null, "1", "{\"north\"}");
        assertRefused(ErrorCode.NOT_FOUND, "live", () -> board.permit("live"));
        assertRefused(
                INVALID_REQUEST,
                "no parameter named",
                () -> SavedReads.dashboard(rig.as("viewer"), invocation("board", Map.of("n", List.of("2")))));
        assertRefused(
                ErrorCode.NOT_FOUND, "exact", () -> SavedReads.query(rig.as("viewer"), invocation("exact", Map.of())));

        rig.apply("{kind: Grant, name: c, on: Source/shop, to: {users: viewer}, access: deny}");
        SavedReads.Board denied = SavedReads.dashboard(rig.as("viewer"), invocation("board", Map.of()));
        assertRefused(ErrorCode.UNKNOWN_SOURCE, "shop", () -> denied.permit("sales"));
    }

    private Permit run(String name, Map<String, List<String>> params) {
        return SavedReads.query(rig.admin(), invocation(name, params));
    }

    private static Invocation invocation(String name, Map<String, List<String>> params) {
        return new Invocation(name, params, Map.of(), Freshness.BOUNDED);
    }
}
