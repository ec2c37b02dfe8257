package dev.rekindle.flows;

import static dev.rekindle.flows.Yard.POSTGRES;
import static dev.rekindle.flows.Yard.YARD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.catalog.jobs.Runs;
import dev.rekindle.testkit.Patience;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A schedule's time is brought forward in the repository, whose clock the tests cannot set. */
class ScheduleTest {
    private static final ZoneId ZONE = ZoneId.of("Asia/Kathmandu");
    private static final LocalTime TIME = LocalTime.now(ZONE).minusHours(1).truncatedTo(ChronoUnit.MINUTES);
    private static final String CRON =
            "cron: '%d %d * * *', zone: %s".formatted(TIME.getMinute(), TIME.getHour(), ZONE);

    @Test
    void eachTriggerFiresAtItsTimeAndInItsMode() {
        POSTGRES.execute("create table ticks as select i, now() stamp from generate_series(1, 3) i");
        YARD.flow("ticked", "shop", "lake", "select * from ticks where stamp >= :since", """
                parameters: {since: 'sinceLastUpdate(2020-01-01)'}
                triggers:
                  - {name: hourly, every: 1h}
                  - {name: nightly, %s, mode: delete-and-insert, parameters: {since: now() - 7d}, delete: 'stamp >= :since'}
                """.formatted(CRON));
        assertThat(awaitRuns(FlowJob.NAME, "ticked/hourly", 1).cause()).isEqualTo("definition");
        POSTGRES.execute("delete from ticks where i = 1; insert into ticks values (4, now())");
        bringForward(FlowJob.NAME, "ticked/hourly");
        assertThat(awaitRuns(FlowJob.NAME, "ticked/hourly", 2).cause()).isEqualTo("schedule");
        assertThat(YARD.ask("lake", "select i from ticked order by i")).containsExactly("1", "2", "3", "4");

        assertFiresByCron(FlowJob.NAME, "ticked/nightly");
        assertThat(YARD.ask("lake", "select i from ticked order by i")).containsExactly("2", "3", "4");
    }

    @Test
    void aPlanFiresByCron() {
        YARD.flow("timed", "shop", "lake", "select 1 v", "");
        YARD.apply("{kind: LoadPlan, name: timed, include: Flow/timed, %s}".formatted(CRON));
        assertFiresByCron(PlanJob.NAME, "timed");
        assertThat(YARD.ask("lake", "from timed")).containsExactly("1");
    }

    private static void assertFiresByCron(String job, String subject) {
        OffsetDateTime due = due(job, subject);
        assertThat(due.atZoneSameInstant(ZONE).toLocalTime()).isEqualTo(TIME);
        assertThat(runs(job, subject)).isEmpty();
        bringForward(job, subject);
        assertThat(awaitRuns(job, subject, 1).cause()).isEqualTo("schedule");
        assertThat(due(job, subject)).isEqualTo(due);
    }

    private static OffsetDateTime due(String job, String subject) {
        return Patience.until(
                        "it is scheduled",
                        () -> YARD.database.run(handle -> handle.select(
                                        "SELECT due FROM rekindle_schedules WHERE job = ? AND subject = ?",
                                        job,
                                        subject)
                                .map((row, context) -> row.getObject(1, OffsetDateTime.class))
                                .findOne()),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static void bringForward(String job, String subject) {
        YARD.database.write(handle -> handle.execute(
                "UPDATE rekindle_schedules SET due = CURRENT_TIMESTAMP WHERE job = ? AND subject = ?", job, subject));
    }

    /** Returns the last, once it has succeeded. */
    private static Run awaitRuns(String job, String subject, int count) {
        Run last = YARD.await(Patience.until("it fires", () -> runs(job, subject), runs -> runs.size() == count)
                .get(0));
        assertThat(last.state()).as(last.outcome()).isEqualTo(Run.State.SUCCEEDED);
        return last;
    }

    private static List<Run> runs(String job, String subject) {
        return YARD.runs.list(new Runs.Filter(job, subject, null, null, 10));
    }
}
