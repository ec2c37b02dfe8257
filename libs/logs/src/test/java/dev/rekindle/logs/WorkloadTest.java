package dev.rekindle.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.logs.read.LogReader;
import dev.rekindle.logs.read.Skip;
import dev.rekindle.logs.workload.LoggedQuery;
import dev.rekindle.logs.workload.Workload;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkloadTest {
    @Test
    void whatNeverRepeatsLeavesRoomForWhatDoes() throws IOException {
        StringBuilder log = new StringBuilder("sql\n");
        for (int n = 0; n < 30_000; n++) {
            log.append("select * from t where at > ").append(n).append('\n');
            if (n % 10_000 == 5_000) {
                log.append("SELECT *  FROM t /* trace ").append(n).append(" */ WHERE at > 99999;\n");
            }
        }
        Workload.Selection selection = Logs.select(log + "select 'rare'");

        assertThat(Logs.lines(selection))
                .hasSize(52)
                .startsWith("3 : SELECT *  FROM t /* trace 15000 */ WHERE at > 99999 [] {}")
                .contains("1 : select 'rare' [] {}");
        assertThat(selection.skipped()).isEqualTo(Map.of(Skip.OVER_LIMIT, 29_950L));
    }

    @Test
    void ofSeveralDatabasesOnlyTheSourcesIsTaken() throws IOException {
        byte[] log = "db,sql\nshop,select 1\nstaff,select 2\n,select 3".getBytes(UTF_8);
        Workload.Selection selection = Logs.read(log, LogReader.USUAL, 9).select("shop");

        assertThat(selection.queries()).extracting(LoggedQuery::sql).containsExactlyInAnyOrder("select 1", "select 3");
        assertThat(selection.skipped()).isEqualTo(Map.of(Skip.OTHER_DATABASE, 1L));
    }
}
