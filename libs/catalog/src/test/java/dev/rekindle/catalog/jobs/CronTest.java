package dev.rekindle.catalog.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *   | 2026-03-28T12:00:00Z | 2026-03-29T01:00:00Z 2026-03-30T00:30:00Z
            30 2 * * *   | 2026-10-24T12:00:00Z | 2026-10-25T00:30:00Z 2026-10-26T01:30:00Z
            30 2 * * *   | 2026-10-25T01:10:00Z | 2026-10-26T01:30:00Z
            */30 * * * * | 2026-10-25T00:10:00Z | 2026-10-25T00:30:00Z 2026-10-25T01:00:00Z 2026-10-25T01:30:00Z 2026-10-25T02:00:00Z
            15 * * * *   | 2026-03-29T00:10:00Z | 2026-03-29T00:15:00Z 2026-03-29T01:15:00Z
            0 0 * * MON  | 2026-03-23T00:00:00Z | 2026-03-29T22:00:00Z 2026-04-05T22:00:00Z
            """)
    void summerTimeSkipsAndRepeatsNoRun(String fields, String start, String expected) {
        Cron cron = new Cron(fields, ZoneId.of("Europe/Berlin"));
        Instant moment = Instant.parse(start);
        for (String next : Splitter.on(' ').split(expected)) {
            moment = cron.nextAfter(moment);
            assertThat(moment).hasToString(next);
        }
    }
}
