package dev.rekindle.sources.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.sql.dialect.Footprints;
import dev.rekindle.sql.dialect.Parameters;
import dev.rekindle.sql.dialect.Quoting;
import dev.rekindle.sql.dialect.Reach;
import dev.rekindle.testkit.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whenever a random change alters the database's answer to a random query, the query's footprint must have matched it. */
class DialectFootprintTest {
    private static final int QUERIES = Integer.getInteger("dialects.queries", 250);
    private static final int CHANGES = 25;
    private static final List<String> COLUMNS = List.of("Id", "N", "d", "day", "ts", "txt", "user");
    private static final List<List<String>> VALUES = List.of(
            List.of(),
            List.of("0", "1", "2", "3", "-1"),
            List.of("0.50", "1.00", "2.25", "-1.50"),
            List.of("2025-12-31", "2026-01-01", "2026-01-15", "2026-02-01"),
            List.of("2025-12-31 23:59:59", "2026-01-01 00:00:00", "2026-01-15 12:00:00"),
            List.of("a", "A", "a ", "b", "á", "1", "", "a\\b"),
            List.of("1", "2"));

    private final Random random = new Random(Long.getLong("dialects.seed", 1));

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "DUCKDB"})
    void noChangeIsMissed(Dialect dialect) throws Exception {
        try (Databases db = new Databases(dialect);
                Connection judge = db.connect()) {
            create(judge, dialect);
            JdbcSession session = dialect == Dialect.MYSQL
                    ? MySqlSession.connect(Databases.settings(db.url(), NeverStore.NOTHING))
                    : new DuckDbSession(judge.unwrap(DuckDBConnection.class).duplicate());
            List<String> templates = templates(dialect);
            Map<String, Footprint> footprints = new LinkedHashMap<>();
            Map<String, List<String>> answers = new HashMap<>();
            for (int i = 0; i < QUERIES; i++) {
                String sql = query(templates.get(i % templates.size()), dialect);
                List<String> answer = answer(judge, sql);
                if (answer != null) {
                    answers.put(sql, answer);
                    List<TableRead> reads = Footprints.of(sql, Reach.of(sql, session), session);
                    footprints.put(sql, new Footprint(reads, List.of(), false, Footprint.NEVER_EXPIRES));
                }
            }
            session.abort();
            int unchanged = 0;
            int kept = 0;
            for (int step = 0; step < CHANGES; step++) {
                TableName table = new TableName(db.schema(), pick(List.of("t", "U")));
                RowChange change = change(judge, table.name(), dialect);
                for (Map.Entry<String, Footprint> query : footprints.entrySet()) {
                    List<String> now = answer(judge, query.getKey());
                    boolean same = Objects.equals(now, answers.put(query.getKey(), now)) || now == null;
                    boolean matched = query.getValue().reads().stream()
                            .anyMatch(read -> read.table().equals(table) && read.mayBeAffectedBy(change));
                    assertThat(same || matched)
                            .as(
                                    "%s%n%s%n%s %s",
                                    query.getKey(), query.getValue().reads(), table, change)
                            .isTrue();
                    boolean reads = query.getValue().tables().contains(table);
                    unchanged += same && reads ? 1 : 0;
                    kept += same && reads && !matched ? 1 : 0;
                }
            }
            System.out.printf(
                    "%s kept %d of %d unchanged answers on the table that changed%n", dialect, kept, unchanged);
            assertThat(kept).isGreaterThan(unchanged / 5);
        }
    }

    private void create(Connection judge, Dialect dialect) throws SQLException {
        for (String table : List.of("t", "U")) {
            Sql.execute(
                    judge,
                    "create table %s (Id int, N int, d decimal(5, 2), day date, ts datetime, txt varchar(9)%s, user int)"
                            .formatted(
                                    table,
                                    dialect == Dialect.MYSQL && table.equals("U") ? " collate utf8mb4_bin" : ""));
            for (int id = 0; id < 8; id++) {
                insert(judge, table, row(id), dialect);
            }
        }
        Sql.execute(judge, """
                create view v as select a.Id, b.N, a.d, a.day, b.ts, a.txt, a.user from t a, U b where a.N = b.user and a.d > 0;
                create view w (Id, user, d, day, ts, txt, N) as select * from t where N in (1, 2)""");
    }

    private static List<String> templates(Dialect dialect) throws IOException {
        String own = dialect == Dialect.MYSQL ? "mysql: " : "duckdb: ";
        return Resources.readLines(Resources.getResource("dialect-queries.txt"), UTF_8).stream()
                .filter(line -> line.startsWith(own) || line.startsWith("both: "))
                .map(line -> line.substring(line.indexOf(' ') + 1))
                .toList();
    }

    /** {@code {a}} is a condition on the columns of {@code a}, and {@code {}} one that has no qualifier. */
    private String query(String template, Dialect dialect) {
        return Pattern.compile("\\{(\\w?)}")
                .matcher(template)
                .replaceAll(place -> java.util.regex.Matcher.quoteReplacement(
                        condition(place.group(1).isEmpty() ? "" : place.group(1) + ".", dialect, 2)));
    }

    private String condition(String table, Dialect dialect, int depth) {
        if (depth > 0 && random.nextInt(10) < 4) {
            List<String> forms =
                    new ArrayList<>(List.of("%s and %s", "%s and %s", "(%s or %s)", "not (%s or %s)", "not %s and %s"));
            if (dialect == Dialect.MYSQL) {
                forms.addAll(List.of("%s && %s", "%s || %s", "%s xor %s", "! (%s) and %s"));
            }
            return pick(forms).formatted(condition(table, dialect, depth - 1), condition(table, dialect, depth - 1));
        }
        int column = 1 + random.nextInt(COLUMNS.size() - 1);
        String name = table + COLUMNS.get(column);
        String operator = pick(List.of("=", "=", "<>", "<", ">=", dialect == Dialect.MYSQL ? "<=>" : "=="));
        String value = constant(column, dialect);
        return switch (random.nextInt(9)) {
            case 0 -> name + pick(List.of(" in (", " not in (")) + value + ", " + constant(column, dialect) + ")";
            case 1 -> name + " between " + value + " and " + constant(column, dialect);
            case 2 -> name + pick(List.of(" is null", " is not null"));
            case 3 ->
                pick(List.of(
                                "year(%sts) %s 2026",
                                "cast(%sts as date) %s '2026-01-01'",
                                "cast(%sd as decimal) %s 1",
                                "%sday + interval 1 day %s '2026-01-01'",
                                "month(%sday) %s 1"))
                        .formatted(table, operator);
            case 4 -> table + "txt like " + pick(List.of("'a%'", "'A'", "'a\\b'", "'_'"));
            default -> name + " " + operator + " " + value;
        };
    }

    /** Now and then it is of another column's type. */
    private String constant(int column, Dialect dialect) {
        int from = random.nextInt(6) == 0 ? 1 + random.nextInt(COLUMNS.size() - 1) : column;
        String value = pick(VALUES.get(from));
        return value.matches("-?[\\d.]+") && random.nextInt(4) > 0 ? value : Quoting.text(value, dialect);
    }

    private RowChange change(Connection judge, String table, Dialect dialect) throws SQLException {
        int id = random.nextInt(11);
        Map<String, @Nullable String> before = new HashMap<>();
        Sql.query(judge, "select * from " + table + " where Id = " + id)
                .forEach(row -> IntStream.range(0, row.size())
                        .forEach(i -> before.put(
                                COLUMNS.get(i),
                                row.get(i) == null ? null : row.get(i).replaceAll("(:\\d\\d)\\.0$", "$1"))));
        Map<String, @Nullable String> after = row(id);
        if (before.isEmpty()) {
            insert(judge, table, after, dialect);
            return new RowChange(RowChange.Kind.INSERT, Map.of(), after, null);
        }
        if (random.nextInt(4) == 0) {
            Sql.execute(judge, "delete from " + table + " where Id = " + id);
            return new RowChange(RowChange.Kind.DELETE, before, Map.of(), null);
        }
        String column = pick(COLUMNS.subList(1, COLUMNS.size()));
        Map<String, @Nullable String> updated = new HashMap<>(before);
        updated.put(column, after.get(column));
        Sql.execute(
                judge,
                "update %s set %s = %s where Id = %d"
                        .formatted(table, Quoting.name(column, dialect), literal(after.get(column), dialect), id));
        return new RowChange(RowChange.Kind.UPDATE, before, updated, Set.of(column));
    }

    private Map<String, @Nullable String> row(int id) {
        Map<String, @Nullable String> row = new LinkedHashMap<>(Map.of("Id", Integer.toString(id)));
        for (int i = 1; i < COLUMNS.size(); i++) {
            row.put(COLUMNS.get(i), random.nextInt(7) == 0 ? null : pick(VALUES.get(i)));
        }
        return row;
    }

    private static void insert(Connection judge, String table, Map<String, @Nullable String> row, Dialect dialect)
            throws SQLException {
        Sql.execute(
                judge,
                row.values().stream()
                        .map(value -> literal(value, dialect))
                        .collect(Collectors.joining(", ", "insert into " + table + " values (", ")")));
    }

    private static String literal(@Nullable String value, Dialect dialect) {
        return Parameters.literal(value, Parameters.Type.INFERRED, dialect);
    }

    /** Null if the database rejects the query, as DuckDB does for some values. */
    private static @Nullable List<String> answer(Connection judge, String sql) {
        try {
            return Sql.query(judge, sql).stream().map(Object::toString).sorted().toList();
        } catch (SQLException rejected) {
            assertThat(rejected.getMessage())
                    .as(sql)
                    .doesNotContain("error in your SQL", "Unknown column", "Catalog Error", "not found");
            return null;
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
