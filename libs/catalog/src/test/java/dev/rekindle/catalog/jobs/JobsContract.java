package dev.rekindle.catalog.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.testkit.Patience;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What holds on either database. A worker that has frozen is played by {@link Claims} that nobody renews. */
abstract class JobsContract {
    private static final Duration LEASE = Duration.ofSeconds(2);
    private static final Duration LAPSED = Duration.ZERO;

    private final List<Worker> workers = new ArrayList<>();
    private final Chore chore = new Chore();
    private final Database database;
    private final Runs runs;

    private static final class Chore implements Job {
        volatile List<Schedule> schedules = List.of();
        volatile Function<Attempt, String> work = attempt -> "done";
        volatile int format = 1;

        @Override
        public String name() {
            return "chore";
        }

        @Override
        public int format() {
            return format;
        }

        @Override
        public Retries retries() {
            return new Retries(3, Duration.ofMillis(50));
        }

        @Override
        public List<Schedule> schedules() {
            return schedules;
        }

        @Override
        public String run(Attempt attempt) {
            return work.apply(attempt);
        }
    }

    JobsContract(Database database) {
        this.database = database;
        this.runs = new Runs(database);
    }

    @AfterEach
    void closeAll() {
        workers.forEach(Worker::close);
        database.close();
    }

    @Test
    void aScheduleFiresOnceHoweverManyWorkersSeeIt() {
        Schedules schedules = new Schedules(database);
        chore.schedules = List.of(new Job.Schedule("a", 1, Duration.ofHours(1)));
        IntStream.range(0, 4).parallel().forEach(worker -> schedules.fire(chore));
        finishNext();
        schedules.fire(chore);
        assertThat(all()).extracting(Run::cause).containsExactly("definition");

        chore.schedules = List.of(new Job.Schedule("a", 2, Duration.ofMillis(1)));
        schedules.fire(chore);
        finishNext();
        Patience.until("it is due", () -> {
            schedules.fire(chore);
            return all().size() == 3;
        });
        assertThat(all()).extracting(Run::cause).containsExactly("schedule", "definition", "definition");
    }

    @Test
    void workersShareTheRunsAndTheKeys() {
        CompletableFuture<String> release = new CompletableFuture<>();
        chore.work = attempt -> attempt.await(release);
        List<Run> asked = Stream.of("a", "b", "c", "d").map(this::request).toList();
        Worker one = worker("one");
        Worker two = worker("two");
        Patience.until("both are full", () -> one.running() == 2 && two.running() == 2);
        release.complete("done");
        asked.forEach(
                run -> assertThat(await(run, Run.State.SUCCEEDED).outcome()).isEqualTo("done"));

        Patience.until("each knows of the other", () -> one.workers() == 2 && two.workers() == 2);
        List<String> keys = IntStream.range(0, 100).mapToObj(Integer::toString).toList();
        assertThat(keys).allMatch(key -> one.isFirstFor(key) != two.isFirstFor(key));
        assertThat(keys).filteredOn(one::isFirstFor).hasSizeBetween(30, 70);
        two.close();
        Patience.until("one has them all", () -> keys.stream().allMatch(one::isFirstFor));
    }

    @Test
    void aFrozenWorkersRunGoesOnFromItsCheckpointAndItIsFencedOff() {
        Run run = request("a");
        Claims frozen = new Claims(database, "frozen", LAPSED);
        Attempt first = new Attempt(frozen, frozen.take(chore).orElseThrow());
        first.record(new Run.Progress(3, 10), "row 3");

        Claims next = new Claims(database, "next", Duration.ofHours(1));
        Attempt second = new Attempt(next, next.take(chore).orElseThrow());
        assertThat(second.checkpoint()).contains("row 3");
        assertThat(second.fence()).isGreaterThan(first.fence());
        assertThat(frozen.take(chore)).isEmpty();
        assertThat(frozen.renew(first.run)).isEmpty();
        assertThatThrownBy(() -> first.record(new Run.Progress(4, 10), "row 4")).hasMessageContaining("taken over");
        frozen.succeed(first.run, "too late");

        assertThat(runs.get(run.id()))
                .extracting(Run::state, Run::worker, Run::progress, Run::attempts)
                .containsExactly(Run.State.RUNNING, "next", new Run.Progress(3, 10), 2);
    }

    @Test
    void aRunThatKeepsLosingItsWorkerFails() {
        Run run = request("a");
        Claims doomed = new Claims(database, "doomed", LAPSED);
        for (int attempt = 0; attempt < 3; attempt++) {
            assertThat(doomed.take(chore)).isPresent();
        }
        assertThat(doomed.take(chore)).isEmpty();
        assertThat(runs.get(run.id()).state()).isEqualTo(Run.State.FAILED);
    }

    @Test
    void requestsMergeAndWaitForTheRunThatHasBegun() {
        Claims claims = new Claims(database, "one", Duration.ofHours(1));
        Run first = request("a");
        claims.take(chore).orElseThrow();
        assertThat(IntStream.range(0, 8)
                        .parallel()
                        .mapToObj(n -> request("a").id())
                        .distinct())
                .hasSize(1)
                .doesNotContain(first.id());
        assertThat(claims.take(chore)).isEmpty();

        claims.succeed(runs.get(first.id()), "done");
        assertThat(claims.take(chore)).isPresent();
    }

    @Test
    void aCancelledRunStopsAndPublishesNothing() {
        CompletableFuture<Attempt> begun = new CompletableFuture<>();
        chore.work = attempt -> {
            begun.complete(attempt);
            return attempt.await(new CompletableFuture<>());
        };
        Run running = request("a");
        worker("one");
        Attempt attempt = begun.join();
        Run waiting = request("a");

        assertThat(runs.cancel(waiting.id(), "admin").state()).isEqualTo(Run.State.CANCELLED);
        runs.cancel(running.id(), "admin");
        assertThatThrownBy(attempt::confirm).hasMessageContaining("cancelled");
        assertThat(await(running, Run.State.CANCELLED).outcome()).isEqualTo("Cancelled by admin.");
    }

    @Test
    void onlyAFailureThatMayPassIsRetried() {
        chore.work = attempt -> {
            throw new RekindleException(
                    attempt.subject().equals("down") ? ErrorCode.SOURCE_UNAVAILABLE : ErrorCode.NOT_FOUND, "No\0.");
        };
        Run down = request("down");
        Run gone = request("gone");
        worker("one");
        assertThat(await(down, Run.State.FAILED))
                .extracting(Run::failures, Run::outcome)
                .containsExactly(3, "No?.");
        assertThat(await(gone, Run.State.FAILED).failures()).isEqualTo(1);

        chore.work = attempt -> "done";
        assertThat(await(runs.repeat(gone.id(), "admin"), Run.State.SUCCEEDED).subject())
                .isEqualTo("gone");
    }

    @Test
    void aWorkerThatStopsHandsItsRunBack() {
        chore.work = attempt -> attempt.await(new CompletableFuture<>());
        Run run = request("a");
        Worker worker = worker("one");
        Patience.until("it has begun", () -> worker.running() == 1);
        worker.close();
        assertThat(await(run, Run.State.WAITING).outcome()).contains("stopped");
    }

    @Test
    void aWorkerThatLosesTheRepositoryStopsItsAttempt() {
        CompletableFuture<Attempt> begun = new CompletableFuture<>();
        chore.work = attempt -> {
            begun.complete(attempt);
            return attempt.await(new CompletableFuture<>());
        };
        request("a");
        worker("one");
        Attempt attempt = begun.join();
        database.close();
        Patience.until("its lease has run out", attempt.cancellation()::isCancelled);
    }

    @Test
    void aCheckpointIsReadOnlyInItsOwnFormat() {
        request("a");
        Claims claims = new Claims(database, "one", LAPSED);
        new Attempt(claims, claims.take(chore).orElseThrow()).record(new Run.Progress(1, 2), "old");
        chore.format = 2;
        assertThat(claims.take(chore).orElseThrow().checkpoint()).isNull();
        chore.format = 1;
        assertThat(claims.take(chore)).isEmpty();
    }

    @Test
    void aSubjectKeepsAThousandRuns() {
        database.write(handle ->
                IntStream.range(0, 1_005).map(n -> handle.execute("""
                        INSERT INTO rekindle_runs (job, subject, cause, state, due, created)
                        VALUES ('chore', 'a', 'test', 'SUCCEEDED', CURRENT_TIMESTAMP, CURRENT_TIMESTAMP)""")).sum());
        Run newest = request("a");
        assertThat(all()).hasSize(1_000).startsWith(newest);
        assertThat(runs.list(new Runs.Filter("chore", "a", Run.State.WAITING, null, 5)))
                .containsExactly(newest);
    }

    private Worker worker(String name) {
        Worker worker = new Worker(database, List.of(chore), new Worker.Options(name, 2, LEASE), (run, failure) -> {});
        workers.add(worker);
        return worker;
    }

    private Run request(String subject) {
        return runs.request("chore", subject, "test");
    }

    private void finishNext() {
        Claims claims = new Claims(database, "one", LEASE);
        claims.succeed(claims.take(chore).orElseThrow().run(), "done");
    }

    private List<Run> all() {
        return runs.list(new Runs.Filter(null, null, null, null, 2_000));
    }

    private Run await(Run run, Run.State state) {
        return Patience.until("the run is " + state, () -> runs.get(run.id()), now -> now.state() == state);
    }
}
