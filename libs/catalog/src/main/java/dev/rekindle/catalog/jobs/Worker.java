package dev.rekindle.catalog.jobs;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.Wakeup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fires the jobs' schedules, and takes and runs what is due. Any number of workers can share a repository. */
public final class Worker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final int TURNS_PER_LEASE = 10;
    /** Another attempt would meet the same definition. */
    private static final Set<ErrorCode> FINAL = EnumSet.of(
            ErrorCode.NOT_FOUND,
            ErrorCode.UNKNOWN_SOURCE,
            ErrorCode.INVALID_DEFINITION,
            ErrorCode.INVALID_REQUEST,
            ErrorCode.QUERY_REJECTED,
            ErrorCode.ACCESS_DENIED,
            ErrorCode.BAD_DATA,
            ErrorCode.QUOTA_EXCEEDED,
            ErrorCode.UNSUPPORTED);

    private final List<Job> jobs;
    private final Options options;
    private final BiConsumer<Run, RekindleException> onFailure;
    private final Schedules schedules;
    private final Claims claims;
    private final Roster roster;
    private final Set<Attempt> attempts = ConcurrentHashMap.newKeySet();
    private final Wakeup toPoll = new Wakeup();
    private final Wakeup toRenew = new Wakeup();
    private final Thread renewer;
    private volatile boolean closed;

    /**
     * How a worker takes part.
     *
     * @param name no other worker has it, now or later
     * @param slots how many runs of each job it may have at once, so that long ones hold up no other job
     */
    public record Options(String name, int slots, Duration lease) {}

    public Worker(Database database, List<Job> jobs, Options options, BiConsumer<Run, RekindleException> onFailure) {
        this.jobs = new ArrayList<>(jobs);
        this.options = options;
        this.onFailure = onFailure;
        this.schedules = new Schedules(database);
        this.claims = new Claims(database, options.name(), options.lease());
        this.roster = new Roster(database, options.name());
        Duration turn = options.lease().dividedBy(TURNS_PER_LEASE);
        Threads.start("jobs-poll", () -> repeat(this::poll, toPoll, turn));
        this.renewer = Threads.start("jobs-renew", () -> {
            repeat(this::renew, toRenew, turn.multipliedBy(2));
            leave();
        });
    }

    /** Looks for work now rather than at its next turn. */
    public void wake() {
        toPoll.request();
    }

    /** Whether work on this key that needs no run of its own falls to this worker before the others. */
    public boolean isFirstFor(String key) {
        return roster.isFirstFor(key);
    }

    /** How many workers it knows of, with itself. */
    public int workers() {
        return roster.size();
    }

    public int running() {
        return attempts.size();
    }

    /** Hands its runs back, so that others need not wait for their leases. */
    @Override
    public void close() {
        closed = true;
        toPoll.request();
        toRenew.request();
        Uninterruptibles.joinUninterruptibly(renewer, Duration.ofSeconds(2));
    }

    private void repeat(Runnable step, Wakeup wakeup, Duration period) {
        boolean failing = false;
        try {
            while (!closed) {
                try {
                    step.run();
                    failing = false;
                } catch (RuntimeException e) {
                    if (!failing && !closed) {
                        LOG.warn("Jobs must wait: {}", Database.reason(e));
                    }
                    failing = true;
                }
                wakeup.await(period);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** It takes one run at a turn, so that a burst is spread over the workers. One that ends brings the next turn forward. */
    private void poll() {
        jobs.forEach(schedules::fire);
        Collections.rotate(jobs, 1);
        for (Job job : jobs) {
            if (attempts.stream()
                            .filter(held -> held.run.job().equals(job.name()))
                            .count()
                    >= options.slots()) {
                continue;
            }
            long start = System.nanoTime();
            Optional<Claims.Claim> claim = claims.take(job);
            if (claim.isPresent()) {
                Attempt attempt = new Attempt(claims, claim.get());
                attempt.leaseUntil(start + options.lease().toNanos());
                attempts.add(attempt);
                Threads.start("job-" + job.name(), () -> run(job, attempt));
                return;
            }
        }
    }

    private void run(Job job, Attempt attempt) {
        try {
            settle(job, attempt);
        } catch (RekindleException e) {
            LOG.warn(
                    "The end of run {} was not recorded, so it will be repeated: {}",
                    attempt.run.id(),
                    Database.reason(e));
        } finally {
            attempts.remove(attempt);
            toPoll.request();
        }
    }

    private void settle(Job job, Attempt attempt) {
        String outcome;
        try {
            outcome = job.run(attempt);
        } catch (RuntimeException | Error e) {
            RekindleException failure = RekindleException.of(e);
            if (closed) {
                claims.release(attempt.run);
            } else {
                onFailure.accept(attempt.run, failure);
                claims.fail(attempt.run, failure.getMessage(), FINAL.contains(failure.code()) ? null : job.retries());
            }
            return;
        }
        claims.succeed(attempt.run, outcome);
    }

    private void renew() {
        for (Attempt attempt : attempts) {
            long start = System.nanoTime();
            if (claims.renew(attempt.run).equals(Optional.of(Run.State.RUNNING))) {
                attempt.leaseUntil(start + options.lease().toNanos());
            } else {
                attempt.cancellation()
                        .cancel(new RekindleException(
                                ErrorCode.CANCELLED, "The run has been cancelled or taken over."));
            }
        }
        roster.renew(options.lease());
    }

    private void leave() {
        List<Attempt> held = List.copyOf(attempts);
        held.forEach(attempt -> attempt.cancellation().cancel());
        try {
            held.forEach(attempt -> claims.release(attempt.run));
            roster.leave();
        } catch (RekindleException e) {
            LOG.warn("Other workers must wait for this one's leases to end: {}", Database.reason(e));
        }
    }
}
