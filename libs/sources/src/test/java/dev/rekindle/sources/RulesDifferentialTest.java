package dev.rekindle.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Query;
import dev.rekindle.sources.generated.World;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Random queries give the same rows under Rekindle's row filters as under PostgreSQL policies with the same conditions.
 *
 * <p>{@code -Drules.schemas} sets the length of the run, and {@code -Drules.seed} its first schema.
 */
class RulesDifferentialTest {
    private static final int QUERIES = 40;

    private int compared;
    private int narrowed;
    private int refused;

    @Test
    void rulesShowWhatPoliciesShow() throws SQLException {
        long firstSeed = Long.getLong("rules.seed", 1);
        try (Postgres postgres = Postgres.start("jit = off", "synchronous_commit = off");
                Connection writer = postgres.connectAsSuperuser()) {
            Sql.execute(writer, "create role reader; grant reader to app");
            for (long seed = firstSeed; seed < firstSeed + Long.getLong("rules.schemas", 15); seed++) {
                World world = new World(seed, writer);
                try (Viewer viewer = new Viewer(postgres)) {
                    play(seed, world, viewer, writer);
                }
            }
        }
        System.out.printf("Rules: %d answers compared, %d narrowed, %d refused%n", compared, narrowed, refused);
        assertThat(narrowed).as("answers that the rules changed").isGreaterThan(compared / 6);
        assertThat(refused).as("queries refused").isLessThan(compared / 4);
    }

    private void play(long seed, World world, Viewer viewer, Connection writer) throws SQLException {
        boolean hasPolicies = Sql.number(writer, "select count(*) from pg_class where relrowsecurity") > 0;
        if (hasPolicies) {
            makeViewsUseTheirCallersRights(writer);
        }
        Map<TableName, TableRule> rules = new HashMap<>();
        for (int table = 0; table < 2; table++) {
            String filter;
            do {
                filter = world.filter(table, !hasPolicies);
            } while (filter.contains("chosen_key") || !keepsSomeRows(viewer, world, table, filter));
            rules.put(new TableName("public", "t" + table), new TableRule(filter, Map.of(), Set.of()));
        }
        Map<Query, List<String>> underRules = new LinkedHashMap<>();
        while (underRules.size() < QUERIES) {
            Query asked = world.query();
            Query query =
                    new Query("shop", "select q::text from (" + asked.sql() + ") q", asked.params(), asked.settings());
            List<String> whole = answer(viewer, query);
            if (whole == null || (whole.isEmpty() && query.sql().length() % 4 != 0)) {
                continue;
            }
            try {
                List<String> rows = sorted(viewer.run(viewer.screen(query, rules)));
                underRules.put(query, rows);
                narrowed += rows.equals(whole) ? 0 : 1;
            } catch (RekindleException refusal) {
                assertThat(refusal.getMessage().contains("through a function or a policy")
                                || refusal.sqlState().startsWith("2"))
                        .as("Seed %d, %s: %s", seed, query.sql(), refusal.getMessage())
                        .isTrue();
                if (++refused % QUERIES == 0) {
                    break;
                }
            }
        }
        makeViewsUseTheirCallersRights(writer);
        Sql.execute(writer, "set timezone = " + Sql.literal(world.settings().get("timezone")));
        for (Map.Entry<TableName, TableRule> rule : rules.entrySet()) {
            Sql.execute(
                    writer,
                    "alter table %1$s enable row level security, force row level security; create policy p on %1$s using (%2$s)"
                            .formatted(rule.getKey(), rule.getValue().filter()));
        }
        underRules.forEach((query, rows) -> {
            List<String> underPolicies = answer(viewer, query);
            if (underPolicies != null) {
                compared++;
                assertThat(rows)
                        .as(() -> "Seed %d, after%n%s;%nwith %s and %s,%n%s"
                                .formatted(seed, world, rules, query.params(), query.sql()))
                        .isEqualTo(underPolicies);
            }
        });
    }

    private static boolean keepsSomeRows(Viewer viewer, World world, int table, String filter) {
        String sql = "select 1 from t%d where %s".formatted(table, filter);
        List<String> kept = answer(viewer, new Query("shop", sql, List.of(), world.settings()));
        return kept != null && (!kept.isEmpty() || filter.length() % 8 == 0);
    }

    /** Otherwise a view would show its owner's rows, which a rule never does. */
    private static void makeViewsUseTheirCallersRights(Connection writer) throws SQLException {
        for (int view = 0; view < 3; view++) {
            Sql.execute(writer, "alter view if exists v" + view + " set (security_invoker)");
        }
    }

    /** Null if the query fails. */
    private static List<String> answer(Viewer viewer, Query query) {
        try {
            return sorted(viewer.run(query));
        } catch (RekindleException failed) {
            return null;
        }
    }

    /** Among values that a collation holds equal, the source may show any. */
    private static List<String> sorted(List<String> rows) {
        return rows.stream().map(row -> row.toLowerCase(Locale.ROOT)).sorted().toList();
    }
}
