package dev.rekindle.systemtests.postgres;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.util.PSQLException;

/** pgjdbc, alone and as Metabase drives it, and what other tools send. */
class JdbcTest {
    static Stream<Port.Account> accounts() {
        return Stream.of(Port.ADMIN, Port.RESTRICTED);
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void browsesTheSchema(Port.Account account) throws SQLException {
        try (Connection direct = Port.DIRECT.connect();
                Connection cached = account.connect()) {
            assertThat(browse(cached)).isEqualTo(browse(direct));
        }
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void keepsHittingPastItsSwitchToBinary(Port.Account account) throws SQLException {
        String sql = "select id, amount, at, at::date, amount::float8, tags, array[id] from sales"
                + " where %s and id < ? and amount > ? and at > ? and region <> ? order by id";
        try (Connection direct = Port.DIRECT.connect();
                Connection cached = account.connect();
                PreparedStatement expected = direct.prepareStatement(sql.formatted(rows(account)));
                PreparedStatement actual = cached.prepareStatement(sql.formatted("true"))) {
            cached.setAutoCommit(false);
            List<String> statuses = new ArrayList<>();
            for (int run = 0; run < 12; run++) {
                for (PreparedStatement statement : List.of(expected, actual)) {
                    statement.setInt(1, 50);
                    statement.setBigDecimal(2, new BigDecimal("1.25"));
                    statement.setObject(3, java.time.OffsetDateTime.parse("2024-03-30T14:00Z"));
                    statement.setString(4, "west");
                }
                assertThat(cells(actual.executeQuery())).isNotEmpty().isEqualTo(cells(expected.executeQuery()));
                statuses.add(Port.status(cached));
            }
            assertThat(statuses.subList(1, 4)).containsOnly("hit");
            assertThat(statuses.subList(8, 12)).containsOnly("hit");
        }
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void hitsInASessionShapedLikeMetabases(Port.Account account) throws SQLException {
        String sql = """
                -- Metabase:: userID: %d queryType: MBQL queryHash: 5f3a
                SELECT CAST("public"."sales"."at" AS date) AS "at", COUNT(*) AS "count" FROM "public"."sales"
                WHERE %s GROUP BY CAST("public"."sales"."at" AS date) ORDER BY CAST("public"."sales"."at" AS date) ASC""";
        try (Connection direct = Port.DIRECT.connect();
                Connection cached = account.connect()) {
            List<List<String>> expected = asMetabase(direct, sql.formatted(1, rows(account)), false);

            assertThat(asMetabase(cached, sql.formatted(1, "true"), false)).isEqualTo(expected);
            assertThat(asMetabase(cached, sql.formatted(2, "true"), false)).isEqualTo(expected);
            assertThat(Port.status(cached)).isEqualTo("hit");
            assertThat(asMetabase(cached, sql.formatted(3, "true"), true)).isEqualTo(expected);
            assertThat(Port.status(cached)).isEqualTo("hit");
        }
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void hitsOnMetabasesRelativeDates(Port.Account account) throws SQLException {
        String sql = """
                SELECT COUNT(*) AS "count" FROM "public"."sales"
                WHERE %s AND ("public"."sales"."at" >= DATE_TRUNC('month', (NOW() + INTERVAL '-1200 month')))
                  AND ("public"."sales"."at" < CAST((NOW() + INTERVAL '1 day') AS date))""";
        try (Connection cached = account.connect()) {
            Sql.execute(cached, "SET ROLE NONE; SET SESSION TIMEZONE TO 'Pacific/Auckland';");

            assertThat(Port.awaitHit(cached, sql.formatted("true")))
                    .isEqualTo(Long.toString(Port.POSTGRES.number(sql.formatted(rows(account)))));
        }
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void answersWhatToolsAskOfTheCatalog(Port.Account account) throws IOException, SQLException {
        SoftAssertions answers = new SoftAssertions();
        try (Connection direct = Port.DIRECT.connect();
                Connection cached = account.connect()) {
            for (String sql :
                    Iterables.skip(Splitter.on("\n\n").split(Files.readString(Port.resource("browsing.sql"))), 1)) {
                List<?> expected = Sql.query(direct, sql);
                answers.assertThatCode(() -> assertThat(Sql.query(cached, sql)).isEqualTo(expected))
                        .as("%s", sql)
                        .doesNotThrowAnyException();
            }
        }
        answers.assertAll();
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void hitsInASessionShapedLikeGrafanas(Port.Account account) throws IOException {
        String panel = """
                SELECT floor(extract(epoch from at)/3600)*3600 AS "time", avg(amount) FROM sales
                WHERE %s AND at BETWEEN '2024-03-30T00:00:00Z' AND '2024-04-02T00:00:00Z' GROUP BY 1 ORDER BY 1""";
        try (RawClient direct = RawClient.logIn(Port.DIRECT);
                RawClient cached = RawClient.logIn(account)) {
            assertThat(cached.exchange("-- ping")).isEqualTo(direct.exchange("-- ping"));
            Patience.until(
                    "a hit",
                    () -> Unchecked.get(() -> {
                        assertThat(cached.exchange(panel.formatted("true")))
                                .isEqualTo(direct.exchange(panel.formatted(rows(account))));
                        return cached.exchange("show rekindle.last_status")
                                .toString()
                                .contains("hit");
                    }));
        }
    }

    @Test
    void givesTheSourcesOwnErrorFields() throws SQLException {
        try (Connection direct = Port.DIRECT.connect("preferQueryMode=simple");
                Connection cached = Port.ADMIN.connect("preferQueryMode=simple")) {
            for (String sql : List.of(
                    "select * from pg_authid",
                    "/* é */ select amout from sales",
                    "select '{1'::json",
                    "select doubled(1, 2)")) {
                assertThat(errorOf(cached, sql)).contains("Routine").isEqualTo(errorOf(direct, sql));
            }
        }
    }

    @Test
    void showsNoFieldOfAnErrorThatCouldQuoteARuledRow() throws SQLException {
        try (Connection cached = Port.RESTRICTED.connect()) {
            assertThat(errorOf(cached, "select region::json from sales"))
                    .contains("withheld")
                    .doesNotContain("north");
        }
    }

    @Test
    void preparesAgainWhenAStatementsColumnsChange() throws SQLException {
        Port.POSTGRES.execute("create schema changing; create table changing.t as select 1 as a");
        try (Connection cached = Port.ADMIN.connect("prepareThreshold=1", "options=-c%20rekindle.consistency=strict");
                PreparedStatement statement = cached.prepareStatement("select * from changing.t")) {
            for (int run = 0; run < 3; run++) {
                assertThat(cells(statement.executeQuery())).containsExactly(List.of("1"));
            }
            Port.POSTGRES.execute("alter table changing.t alter a type text using 'one'");

            assertThat(cells(statement.executeQuery())).containsExactly(List.of("one"));
        } finally {
            Port.POSTGRES.execute("drop schema changing cascade");
        }
    }

    private static String rows(Port.Account account) {
        return account.equals(Port.ADMIN) ? "true" : "region = 'north'";
    }

    private static String errorOf(Connection connection, String sql) {
        try {
            return "no error: " + Sql.query(connection, sql);
        } catch (SQLException e) {
            var fields = requireNonNull(((PSQLException) e).getServerErrorMessage());
            return fields + " Routine " + fields.getRoutine();
        }
    }

    private static List<List<String>> asMetabase(Connection connection, String sql, boolean download)
            throws SQLException {
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
        Sql.execute(connection, "SET SESSION TIMEZONE TO 'Pacific/Auckland';");
        connection.setReadOnly(!download);
        connection.setAutoCommit(!download);
        assertThat(connection.isValid(5)).isTrue();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(3);
            statement.setMaxRows(2_000);
            return cells(statement.executeQuery());
        }
    }

    private static List<Object> browse(Connection connection) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        List<Object> seen = new ArrayList<>(List.of(
                meta.getDatabaseProductVersion(),
                meta.getMaxTableNameLength(),
                meta.getSQLKeywords(),
                connection.getSchema(),
                connection.getTransactionIsolation()));
        for (ResultSet found : List.of(
                meta.getCatalogs(),
                meta.getSchemas(),
                meta.getTables(null, "public", "%", null),
                meta.getColumns(null, "public", "%", "%"),
                meta.getPrimaryKeys(null, "public", "sales"),
                meta.getImportedKeys(null, "public", "sales"),
                meta.getFunctions(null, "public", "%"),
                meta.getTablePrivileges(null, "public", "stores"),
                meta.getUDTs(null, "public", "%", null),
                meta.getTypeInfo())) {
            seen.add(cells(found));
        }
        // The last columns are counts of rows and pages, which only an administrator sees.
        seen.add(Lists.transform(
                cells(meta.getIndexInfo(null, "public", "sales", false, true)), row -> row.subList(0, 10)));
        try (PreparedStatement statement = connection.prepareStatement("select * from stores where id = ?")) {
            ResultSetMetaData columns = statement.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                seen.add(List.of(columns.getColumnTypeName(i), columns.getPrecision(i), columns.isNullable(i)));
            }
            seen.add(statement.getParameterMetaData().getParameterTypeName(1));
        }
        return seen;
    }

    private static List<List<String>> cells(ResultSet result) throws SQLException {
        try (result) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(String.valueOf(result.getObject(i)));
                }
                rows.add(row);
            }
            return rows;
        }
    }
}
