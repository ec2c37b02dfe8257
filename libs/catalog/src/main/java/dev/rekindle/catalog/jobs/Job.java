package dev.rekindle.catalog.jobs;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A kind of durable work. A run may be attempted more than once, and an attempt that has lost its lease may still be
 * running beside its successor. So a job must be safe to repeat, and must publish only behind its {@link Attempt}'s fence.
 */
public interface Job {
    /**
     * Asks for a run when it is first seen, when its version changes, and then at intervals.
     *
     * @param subject what the job works on, usually an entity's name
     * @param atOnce false if it waits for its time even when it is new or has changed
     */
    record Schedule(String subject, long version, UnaryOperator<Instant> nextAfter, boolean atOnce) {
        public Schedule(String subject, long version, UnaryOperator<Instant> nextAfter) {
            this(subject, version, nextAfter, true);
        }

        public Schedule(String subject, long version, Duration every) {
            this(subject, version, moment -> moment.plus(every));
        }
    }

    /**
     * The pause after a failure starts at a second and doubles.
     *
     * @param failures how many end the run, counting lost leases
     */
    record Retries(int failures, Duration longestPause) {
        Duration pauseAfter(int failed) {
            return Comparators.min(longestPause, Duration.ofSeconds(1L << Math.min(failed - 1, 30)));
        }
    }

    String name();

    /** Of its checkpoints. A run that a later format has begun is left to such workers, and an earlier one's starts again. */
    default int format() {
        return 1;
    }

    Retries retries();

    /** All of them, as they stand. It may throw if they are not known for certain. */
    List<Schedule> schedules();

    /**
     * Blocks until the work is done, and returns a line for the history.
     *
     * @throws RekindleException with a message for administrators. It is retried unless the definition is at fault.
     */
    String run(Attempt attempt);
}
