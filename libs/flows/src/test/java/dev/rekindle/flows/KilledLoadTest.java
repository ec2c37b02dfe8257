package dev.rekindle.flows;

import static dev.rekindle.flows.Yard.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Preconditions;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.catalog.jobs.Runs;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Unchecked;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A loader is killed wherever it happens to be, while its source is written. Try {@code -Dkills=50 -Dseed=2}. */
class KilledLoadTest {
    private static final List<String> PLACES = List.of("lake", "mart");
    private static final String SINCE = "parameters: {since: 'sinceLastUpdate(2020-01-01)'}\noverlap: 0s\n";
    /** Each write adds ten events, and stamps one of the ten accounts with their number. */
    private static final String WRITE = """
            with written as (insert into killed_events select (select count(*) from killed_events) + i from generate_series(0, 9) i returning id)
            update killed_accounts set events = (select max(id) + 1 from written), stamp = now() where id = (select min(id) / 10 % 10 from written)""";

    public static void main(String[] arguments) {
        Site site = open(Path.of(arguments[0]), arguments[1]).work();
        while (true) {
            Run run = site.await(site.start(PlanJob.NAME, "killed"));
            Preconditions.checkState(run.state() == Run.State.SUCCEEDED, "%s", site.loadsOf(run));
            System.out.println("loaded");
        }
    }

    @Test
    void eachTableShowsAWholeLoadAndTheNextLosesAndRepeatsNoRow(@TempDir Path directory) {
        POSTGRES.execute("""
                create table killed_events (id int, stamp timestamptz default now());
                create table killed_accounts as select i id, 0 events, now() stamp from generate_series(0, 9) i;""" + WRITE);
        List<String> command = Program.java(List.of(
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                directory.toString(),
                POSTGRES.url()));
        Random random = new Random(Long.getLong("seed", 1));
        for (int kill = 0; kill < Integer.getInteger("kills", 3); kill++) {
            Loop writer = Loop.start(Duration.ofMillis(40), () -> POSTGRES.execute(WRITE));
            try (writer;
                    Program loader = new Program("loader", command, Map.of(), () -> true)) {
                loader.start();
                Patience.until(
                        "it has loaded",
                        () -> !loader.isAlive() || loader.log().text().contains("loaded\n"));
                Unchecked.sleep(Duration.ofMillis(random.nextInt(1_000)));
                assertThat(loader.isAlive()).as(loader.log().text()).isTrue();
                loader.kill();
            }
            try (Site site = open(directory, POSTGRES.url())) {
                PLACES.forEach(place -> assertWhole(site, place));
            }
        }
        try (Site site = open(directory, POSTGRES.url()).work()) {
            site.await(site.start(PlanJob.NAME, "killed"));
            List<Run> runs = site.runs.list(new Runs.Filter(PlanJob.NAME, "killed", null, null, Integer.MAX_VALUE));
            assertThat(runs).extracting(Run::state).containsOnly(Run.State.SUCCEEDED);
            for (String place : PLACES) {
                assertSame(site, place, "log", "events");
                assertSame(site, place, "copy", "events");
                assertSame(site, place, "latest", "accounts");
                assertThat(site.ask(place, "select count(*) from killed_runs_" + place))
                        .containsExactly(Integer.toString(10 * runs.size()));
            }
        }
    }

    private static void assertWhole(Site site, String place) {
        for (String table : List.of("killed_log_", "killed_copy_")) {
            String whole = "select count(*) % 10, count(*) - count(distinct id), count(*) - max(id) from ";
            assertThat(site.ask(place, whole + table + place)).as(table + place).containsExactly("0|0|1");
        }
        assertThat(site.ask(
                        place,
                        "select count(*), count(distinct id), min(events) >= max(events) - 90 from killed_latest_"
                                + place))
                .containsExactly("10|10|t");
        assertThat(site.ask(place, "select count(*) % 10 from killed_runs_" + place))
                .containsExactly("0");
    }

    private static void assertSame(Site site, String place, String table, String source) {
        assertThat(site.ask(place, "select * from killed_%s_%s order by id".formatted(table, place)))
                .isEqualTo(site.ask("shop", "select * from killed_%s order by id".formatted(source)));
    }

    /** The dead loader's run is handed back, to spare the wait for its lease. */
    private static Site open(Path directory, String url) {
        Site site = new Site(directory, url);
        site.database.write(handle -> handle.execute(
                "UPDATE rekindle_runs SET state = 'WAITING', due = CURRENT_TIMESTAMP WHERE state = 'RUNNING'"));
        for (String place : PLACES) {
            String changed = "select * from killed_%s where stamp >= :since";
            site.flow("killed_log_" + place, "shop", place, changed.formatted("events"), SINCE);
            site.flow("killed_latest_" + place, "shop", place, changed.formatted("accounts"), SINCE + "key: id");
            site.flow("killed_copy_" + place, "shop", place, "table killed_events", "");
            site.flow("killed_runs_" + place, "shop", place, "table killed_accounts", "mode: append");
        }
        site.apply("{kind: LoadPlan, name: killed, everything: true, concurrency: 8}");
        return site;
    }
}
