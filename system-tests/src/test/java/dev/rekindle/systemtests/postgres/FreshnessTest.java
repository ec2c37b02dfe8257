package dev.rekindle.systemtests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the HTTP headers offer, in SQL. */
class FreshnessTest {
    @Test
    void sharesEntriesWithRestWhateverTheDriverSets() throws SQLException {
        String sql = "select max(at) from sales";
        Port.ENDPOINT.awaitHit(Question.of(sql));
        try (Connection connection = Port.ADMIN.connect("ApplicationName=tool")) {
            Sql.execute(connection, "set timezone = 'utc'; set extra_float_digits = 3; set statement_timeout = '1min'");
            Port.text(connection, sql);
            assertThat(Port.status(connection)).isEqualTo("hit");

            Sql.execute(connection, "set timezone = 'Asia/Tokyo'");
            assertThat(Port.text(connection, sql)).endsWith("+09");
            assertThat(Port.status(connection)).isEqualTo("miss");
        }
    }

    @Test
    void readsStrictlyStaleOrPastTheCacheAsAsked() throws SQLException {
        Port.POSTGRES.execute("insert into counters values ('fresh', 0)");
        String sql = "select n from counters where name = 'fresh'";
        try (Connection connection = Port.ADMIN.connect()) {
            for (int n = 1; n <= 5; n++) {
                Port.awaitHit(connection, sql);
                Port.POSTGRES.execute("update counters set n = %d where name = 'fresh'".formatted(n));
                Sql.execute(connection, "set rekindle.consistency = " + (n % 2 == 0 ? "strict" : "bounded"));
                assertThat(Port.text(connection, sql + (n % 2 == 0 ? "" : " -- rekindle: strict")))
                        .isEqualTo(Integer.toString(n));
            }

            Port.awaitHit(connection, sql);
            Port.POSTGRES.execute("update counters set n = 6 where name = 'fresh'");
            Port.ENDPOINT.awaitHit(Question.of("select 1").strict(true));
            assertThat(Port.text(connection, "/* rekindle: max-stale=1h */ " + sql))
                    .isEqualTo("5");
            Sql.execute(connection, "set rekindle.max_stale = 3600");
            assertThat(Port.text(connection, sql)).isEqualTo("5");
            assertThat(Port.status(connection)).isEqualTo("stale");

            assertThat(Port.text(connection, "/* rekindle: bypass */ " + sql)).isEqualTo("6");
            assertThat(Port.status(connection)).isEqualTo("bypass");
            assertThat(Port.text(connection, "show rekindle.last_reason")).isEqualTo("switched-off");
            Port.assertRefused(connection, "/* rekindle: quick */ " + sql, "22023");
            Port.assertRefused(connection, "set rekindle.consistency = eventual", "22023");
            Port.assertRefused(connection, "set rekindle.last_status = hit", "55P02");
        }
    }

    @Test
    void refusesWritesInEveryForm() throws SQLException {
        try (Connection connection = Port.ADMIN.connect()) {
            for (String sql : List.of(
                    "delete from stores",
                    "set default_transaction_read_only = off; insert into counters values ('x', 1)",
                    "copy stores from stdin",
                    "copy stores to '/tmp/stores'",
                    "copy (delete from sales returning id) to stdout",
                    "declare c cursor with hold for update sales set amount = 0 returning id")) {
                Port.assertRefused(connection, sql, "25006");
            }
        }
    }
}
