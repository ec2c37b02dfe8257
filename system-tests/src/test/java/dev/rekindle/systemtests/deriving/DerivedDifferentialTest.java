package dev.rekindle.systemtests.deriving;

import static dev.rekindle.systemtests.deriving.Deriving.POSTGRES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.Resources;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Generated queries under concurrent writes get PostgreSQL's names, types, values, scales and order. */
class DerivedDifferentialTest {
    private static final long SEED = Long.getLong("deriving.seed", 1);
    private static final int QUERIES = Integer.getInteger("deriving.queries", 2_000);
    private static final int TURN = 500;
    private static final List<String> ZONES = List.of("UTC", "Europe/Berlin", "Asia/Kolkata");
    private static final String SOME = " where id in (select id from orders order by random() limit 3)";

    private static final List<String> USUAL_WRITES = List.of(
            "call add_orders(2, 1)",
            "call add_orders(1, 3)",
            "delete from orders" + SOME,
            "update orders set amount = amount + 1.01, rate = rate * 1.0, units = null" + SOME + " and scale(rate) < 5",
            "update orders o set (day, shop, status, paid, at) = (n.day, n.shop, n.status, n.paid, n.at) from new_order n"
                    + SOME,
            "update orders set note = 'read'" + SOME,
            "begin; call add_orders(1, 2); savepoint s; delete from orders; rollback to s;"
                    + " delete from orders where id = currval('orders_id_seq'); commit",
            "delete from orders where id in (select id from orders order by id desc offset 900)");
    private static final List<String> RARE_WRITES = List.of(
            "update orders set weight = weight + 1 where day < '2030-01-28'",
            "update shops set rent = rent where id = 2",
            "update shops set land = (array['de', 'at'])[pick(2) + 1] where id = 3",
            "update goods set price = pick(9) where good = 2",
            "insert into lands select 'xx', 'X', true on conflict do nothing",
            "delete from lands where code = 'xx'",
            "insert into goods select max(good) + 1, 'tea', 1 from goods");

    @Test
    void everyAnswerIsOneThatTheSourceGave() throws Exception {
        POSTGRES.execute(Resources.toString(Resources.getResource("deriving/star.sql"), UTF_8));
        Random writes = new Random(SEED);
        Multiset<String> outcomes = HashMultiset.create();
        try (RecentStates states = new RecentStates(POSTGRES);
                Loop writer = Loop.start(Duration.ofMillis(40), () -> states.commit(nextWrite(writes)));
                Connection rekindle = Deriving.connect("prepareThreshold=0")) {
            for (int turn = 0; turn * TURN < QUERIES; turn++) {
                StarQueries queries = new StarQueries(SEED * QUERIES + turn * 7_919L);
                String zone = "set timezone = '%s'".formatted(ZONES.get(turn % ZONES.size()));
                // Each search path has cuboids of its own.
                Sql.execute(rekindle, zone + "; set search_path = public, turn" + turn);
                for (int i = 0; i < TURN; i++) {
                    outcomes.add(check(
                            rekindle, (i % 10 == 0 ? "/* rekindle: strict */ " : "") + queries.next(), zone, states));
                }
            }
        }
        System.out.printf(
                "Seed %d: %d%% of %d answers were derived: %s%n",
                SEED, 100 * outcomes.count("derived") / QUERIES, QUERIES, outcomes);
        // The share falls on a slow machine, where more is written between two queries.
        assertThat(outcomes.count("derived")).isGreaterThan(QUERIES / 10);
    }

    private static String nextWrite(Random random) {
        List<String> writes = random.nextInt(100) == 0 ? RARE_WRITES : USUAL_WRITES;
        return writes.get(random.nextInt(writes.size()));
    }

    private static String check(Connection rekindle, String sql, String zone, RecentStates states) throws SQLException {
        states.asking();
        List<List<@Nullable String>> answer = ask(rekindle, sql);
        String outcome = Deriving.show(rekindle, "last_status");
        // It is counted from the query's arrival, which is later than its sending.
        Duration staleness = Duration.ofMillis(Long.parseLong(Deriving.show(rekindle, "last_staleness_ms")));
        List<List<List<@Nullable String>>> right = new ArrayList<>();
        for (Connection state : states.allowed(staleness)) {
            Sql.execute(state, zone);
            right.add(ask(state, sql));
            if (right.contains(answer)) {
                break;
            }
        }
        assertThat(right).as("%s, %s after %s", outcome, sql, zone).contains(answer);
        return outcome;
    }

    private static List<List<@Nullable String>> ask(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return Deriving.contentOf(result);
        }
    }
}
