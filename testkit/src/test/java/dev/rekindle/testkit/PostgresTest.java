package dev.rekindle.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class PostgresTest {
    private static final Postgres POSTGRES = Postgres.start("work_mem = '7MB'");

    @AfterAll
    static void stop() {
        POSTGRES.close();
    }

    @Test
    void actsAsAnOrdinaryUserUnderTheGivenSettings() {
        assertThat(POSTGRES.query("SELECT user, current_setting('is_superuser'), current_setting('work_mem'), NULL"))
                .containsExactly(Arrays.asList("app", "off", "7MB", null));
    }

    @Test
    void countsOnlyWhatIsRunThroughItsUrl() throws SQLException {
        POSTGRES.execute("CREATE TABLE counted (n int)");
        POSTGRES.query("SELECT n FROM counted");
        URI url = URI.create(POSTGRES.url());
        String jdbcUrl = "jdbc:postgresql://%s:%d%s".formatted(url.getHost(), url.getPort(), url.getPath());
        try (Connection outsider =
                DriverManager.getConnection(jdbcUrl, "app", url.getUserInfo().split(":")[1])) {
            Sql.query(outsider, "EXPLAIN SELECT n FROM counted");
            Sql.query(outsider, "SELECT n FROM counted");
        }
        assertThat(POSTGRES.calls("from counted")).isEqualTo(1);
    }

    @Test
    void keepsItsDataOverARestart() {
        POSTGRES.execute("CREATE TABLE kept AS SELECT 7 AS n");
        POSTGRES.restart();
        assertThat(POSTGRES.query("TABLE kept")).containsExactly(List.of("7"));
    }
}
