package dev.rekindle.catalog.jobs;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** One worker's try at a run. Whatever touches the repository blocks, and throws once the run is no longer this one's. */
public final class Attempt {
    private static final int ATTEMPT_BITS = 20;

    final Run run;

    private final Claims claims;
    private final @Nullable String checkpoint;
    private final Cancellation cancellation = new Cancellation();
    private volatile long leaseEnd;

    Attempt(Claims claims, Claims.Claim claim) {
        this.claims = claims;
        this.run = claim.run();
        this.checkpoint = claim.checkpoint();
    }

    /** As it stood when this attempt took it. */
    public Run run() {
        return run;
    }

    public String subject() {
        return run.subject();
    }

    /** What an earlier attempt last recorded. */
    public Optional<String> checkpoint() {
        return Optional.ofNullable(checkpoint);
    }

    /** Fires when the run is cancelled or taken over, its lease runs out, or the process stops. */
    public Cancellation cancellation() {
        return cancellation;
    }

    /** Greater than that of every earlier attempt at the subject, for a store that can refuse a lower one. */
    public long fence() {
        return (run.id() << ATTEMPT_BITS) + run.attempts();
    }

    /** Commits the work to the repository only if the run is still this attempt's. */
    public <T> T commit(Function<Handle, T> work) {
        return claims.fenced(run, cancellation, work);
    }

    /** Called under a lock that a successor would need too, this fences whatever is written before that lock is freed. */
    public void confirm() {
        commit(handle -> true);
    }

    /** Shows how far the run has come, and saves where a later attempt should go on from. */
    public void record(Run.Progress progress, String nextCheckpoint) {
        commit(handle -> handle.execute(
                "UPDATE rekindle_runs SET done = ?, total = ?, resume_from = ? WHERE id = ?",
                progress.done(),
                progress.total(),
                nextCheckpoint,
                run.id()));
    }

    /** Waits for the step, but no longer than until the attempt is cancelled. */
    public <T> T await(CompletableFuture<T> step) {
        CompletableFuture<T> waited = step.copy();
        cancellation.onCancel(waited::completeExceptionally);
        return waited.join();
    }

    /** Takes a moment of {@link System#nanoTime}. The timer is needed because a renewal may hang. */
    void leaseUntil(long end) {
        leaseEnd = end;
        CompletableFuture.delayedExecutor(end - System.nanoTime(), NANOSECONDS).execute(() -> {
            if (leaseEnd == end) {
                cancellation.cancel(
                        new RekindleException(ErrorCode.REPOSITORY_UNAVAILABLE, "Its lease could not be renewed."));
            }
        });
    }
}
