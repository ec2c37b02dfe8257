package dev.rekindle.systemtests.standalone;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Standalone;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Changes that are no write to a table that the flow read when it was defined. */
class ChangeTriggersTest {
    private static final Postgres POSTGRES = Postgres.start();
    private static final Standalone REKINDLE =
            Standalone.start(POSTGRES.url(), Map.of("REKINDLE_WARMING_ENABLED", "false"));
    private static final Endpoint ADMIN = REKINDLE.endpoint();

    @BeforeAll
    static void define() {
        ADMIN.apply("{kind: Dataset, name: lake}");
    }

    @AfterAll
    static void stop() {
        REKINDLE.close();
        POSTGRES.close();
    }

    @Test
    void aFlowMayBeDefinedBeforeTheTableThatItReadsIsThere() {
        ADMIN.apply(flow("doubled", "lake", "select 2 * n as n from early") + "\n---\n"
                + flow("early", "shop", "select n from late"));
        POSTGRES.execute("create table late as select 1 n");
        awaitSum("doubled", 2);
    }

    @Test
    void aRefreshedViewAndANewPartitionAreChanges() {
        POSTGRES.execute("""
                create table months (n int) partition by list (n); create table month_1 partition of months for values in (1);
                insert into months values (1); create materialized view frozen as table months""");
        ADMIN.apply(flow("months", "shop", "table months") + "\n---\n"
                + flow("frozen", "shop", "select n, now() as seen from frozen"));
        awaitSum("months", 1);
        awaitSum("frozen", 1);
        POSTGRES.execute("create table month_2 partition of months for values in (2); insert into months values (2)");
        awaitSum("months", 3);
        POSTGRES.execute("refresh materialized view frozen");
        awaitSum("frozen", 3);
    }

    private static String flow(String name, String source, String sql) {
        return """
                {kind: Flow, name: %s, source: %s, sql: '%s', into: {dataset: lake, table: %1$s},
                 triggers: [{name: live, onChange: true, settle: 200ms, maxWait: 1h}]}""".formatted(name, source, sql);
    }

    private static void awaitSum(String table, int sum) {
        Patience.until(
                table + " adds up to " + sum,
                () -> ADMIN.ask(Question.of("select sum(n)::int from " + table).to("lake"))
                        .outcome(),
                new Outcome.Rows("[[" + sum + "]]")::equals);
    }
}
