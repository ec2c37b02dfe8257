package dev.rekindle.catalog.jobs;

import com.google.common.base.Strings;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * One worker's hold on runs. Every method blocks.
 *
 * <p>A run's {@code due} is when it may next be taken: for a running one, the end of its lease. Only the repository's clock
 * is used. Taking a run counts up its attempts, and every later write names that count, so a deposed holder changes nothing.
 */
final class Claims {
    private static final String HELD = " WHERE id = :id AND attempts = :attempts AND worker = :worker AND ";
    private static final String LOST = "Its worker stopped renewing the lease.";
    private static final int MAX_OUTCOME = 2_000;

    private final Database database;
    private final String worker;
    private final Duration lease;

    /** {@code checkpoint} is what the last attempt saved, if this version can read it. */
    record Claim(Run run, @Nullable String checkpoint) {}

    Claims(Database database, String worker, Duration lease) {
        this.database = database;
        this.worker = worker;
        this.lease = lease;
    }

    /** Takes the job's run that has been due for longest, if there is one. */
    Optional<Claim> take(Job job) {
        List<Long> due = database.run(handle ->
                handle.select("""
                        SELECT id FROM rekindle_runs r
                        WHERE job = ? AND slot IN ('NEXT', 'BEGUN') AND format <= ? AND due <= CURRENT_TIMESTAMP
                          AND (slot = 'BEGUN' OR NOT EXISTS (
                            SELECT 1 FROM rekindle_runs b WHERE b.job = r.job AND b.subject = r.subject AND b.slot = 'BEGUN'))
                        ORDER BY due LIMIT 10""", job.name(), job.format()).mapTo(long.class).list());
        for (long id : due) {
            Optional<Claim> claim = Database.unlessDuplicate(() -> database.write(handle -> take(handle, job, id)))
                    .flatMap(taken -> taken);
            if (claim.isPresent()) {
                return claim;
            }
        }
        return Optional.empty();
    }

    /** Extends the lease, and returns the run's state unless it has passed to another worker. */
    Optional<Run.State> renew(Run run) {
        return database.run(handle -> held(handle, run, "due = :due", "state IN ('RUNNING', 'CANCELLING')")
                                .bind("due", Database.time(Database.now(handle).plus(lease)))
                                .execute()
                        == 0
                ? Optional.empty()
                : Optional.of(Runs.get(handle, run.id()).state()));
    }

    /**
     * Runs the work in a transaction during which the run can be neither taken over nor cancelled. If it has been, the
     * rest of the attempt is told now, and not at the next renewal.
     */
    <T> T fenced(Run run, Cancellation cancellation, Function<Handle, T> work) {
        return database.write(handle -> {
            if (held(handle, run, "due = due", "state = 'RUNNING'").execute() == 0) {
                RekindleException lost =
                        new RekindleException(ErrorCode.CANCELLED, "The run has been cancelled or taken over.");
                cancellation.cancel(lost);
                throw lost;
            }
            return work.apply(handle);
        });
    }

    void succeed(Run run, String outcome) {
        settle(run, (handle, now) -> end(handle, now, Run.State.SUCCEEDED, outcome, 0));
    }

    /** Without retries, the failure is final. */
    void fail(Run run, String why, Job.@Nullable Retries retries) {
        settle(run, (handle, now) -> {
            int failures = now.failures() + 1;
            if (now.state() == Run.State.CANCELLING) {
                endCancelled(handle, now);
            } else if (retries == null || failures >= retries.failures()) {
                end(handle, now, Run.State.FAILED, why, 1);
            } else {
                putBack(handle, now, retries.pauseAfter(failures), why, 1);
            }
        });
    }

    /** Lets another worker go on with it at once. */
    void release(Run run) {
        settle(run, (handle, now) -> {
            if (now.state() == Run.State.CANCELLING) {
                endCancelled(handle, now);
            } else {
                putBack(handle, now, Duration.ZERO, "Its worker was stopped.", 0);
            }
        });
    }

    private Optional<Claim> take(Handle handle, Job job, long id) {
        if (handle.execute(
                        "UPDATE rekindle_runs SET due = due WHERE id = ? AND slot IS NOT NULL AND format <= ? AND due <= CURRENT_TIMESTAMP",
                        id,
                        job.format())
                == 0) {
            return Optional.empty();
        }
        Run run = Runs.get(handle, id);
        if (run.state() == Run.State.CANCELLING) {
            endCancelled(handle, run);
            return Optional.empty();
        }
        if (run.state() == Run.State.RUNNING) {
            // The run may be what kills its workers, so this counts as a failure.
            if (run.failures() + 1 >= job.retries().failures()) {
                end(handle, run, Run.State.FAILED, LOST, 1);
                return Optional.empty();
            }
            putBack(handle, run, Duration.ZERO, LOST, 1);
        }
        handle.execute(
                "UPDATE rekindle_runs SET resume_from = NULL, format = ? WHERE id = ? AND format < ?",
                job.format(),
                id,
                job.format());
        handle.execute(
                "UPDATE rekindle_runs SET state = 'RUNNING', slot = 'BEGUN', attempts = attempts + 1, worker = ?, due = ? WHERE id = ?",
                worker,
                Database.time(Database.now(handle).plus(lease)),
                id);
        String checkpoint = handle.select("SELECT resume_from FROM rekindle_runs WHERE id = ?", id)
                .mapTo(String.class)
                .one();
        return Optional.of(new Claim(Runs.get(handle, id), checkpoint));
    }

    /** Gives the step the run as it now stands, locked, unless it has passed to another worker. */
    private void settle(Run run, BiConsumer<Handle, Run> step) {
        database.write(handle -> {
            boolean own = held(handle, run, "due = due", "state IN ('RUNNING', 'CANCELLING')")
                            .execute()
                    > 0;
            if (own) {
                step.accept(handle, Runs.get(handle, run.id()));
            }
            return own;
        });
    }

    private Update held(Handle handle, Run run, String assignment, String condition) {
        return handle.createUpdate("UPDATE rekindle_runs SET " + assignment + HELD + condition)
                .bind("id", run.id())
                .bind("attempts", run.attempts())
                .bind("worker", worker);
    }

    private static void putBack(Handle handle, Run run, Duration pause, String why, int failed) {
        handle.execute(
                "UPDATE rekindle_runs SET state = 'WAITING', due = ?, outcome = ?, failures = ? WHERE id = ?",
                Database.time(Database.now(handle).plus(pause)),
                Database.fitted(why, MAX_OUTCOME),
                run.failures() + failed,
                run.id());
    }

    private static void endCancelled(Handle handle, Run run) {
        end(handle, run, Run.State.CANCELLED, Strings.nullToEmpty(run.outcome()), 0);
    }

    private static void end(Handle handle, Run run, Run.State state, String outcome, int failed) {
        handle.execute("""
                UPDATE rekindle_runs SET state = ?, outcome = ?, failures = ?, slot = NULL, resume_from = NULL,
                  ended = CURRENT_TIMESTAMP WHERE id = ?""", state.name(), Database.fitted(outcome, MAX_OUTCOME), run.failures() + failed, run.id());
    }
}
