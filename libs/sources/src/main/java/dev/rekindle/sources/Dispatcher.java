package dev.rekindle.sources;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.query.Source;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;

/** Gives one source's queries their turns and their threads, and cancels any that runs past its timeout. */
public final class Dispatcher implements Executor {
    private final ScheduledExecutorService timer;
    private final ExecutorService workers;
    private final Admission admission;
    private volatile Duration timeout;

    public Dispatcher(SourceSettings settings) {
        this.timer = Threads.timer("pool-" + settings.name());
        this.workers = Executors.newCachedThreadPool(Threads.named("query-" + settings.name()));
        this.admission = new Admission(settings.name(), settings.pool(), timer);
        this.timeout = settings.queryTimeout();
    }

    /** The work may block. If it fails once it is cancelled, the cancellation is given as the reason. */
    public CompletableFuture<Void> submit(Source.Lane lane, Cancellation cancellation, Runnable work) {
        return submit(lane, cancellation, timeout, work);
    }

    public CompletableFuture<Void> submit(Source.Lane lane, Cancellation cancellation, Duration limit, Runnable work) {
        return admission
                .enter(lane, cancellation)
                .thenRunAsync(
                        () -> {
                            try {
                                runInTime(cancellation, limit, work);
                            } finally {
                                admission.leave(lane);
                            }
                        },
                        workers);
    }

    /** For a step that may block, and takes no turn. */
    @Override
    public void execute(Runnable step) {
        workers.execute(step);
    }

    public Future<?> every(Duration interval, Runnable step) {
        return timer.scheduleWithFixedDelay(step, interval.toMillis(), interval.toMillis(), MILLISECONDS);
    }

    public void adjust(SourceSettings next) {
        timeout = next.queryTimeout();
        admission.limit(next.pool());
    }

    public int running() {
        return admission.running();
    }

    public int waiting() {
        return admission.waiting();
    }

    private void runInTime(Cancellation cancellation, Duration limit, Runnable work) {
        long millis = limit.toMillis();
        ScheduledFuture<?> deadline = timer.schedule(
                () -> cancellation.cancel(new RekindleException(
                        ErrorCode.QUERY_TIMEOUT, "The query ran past its timeout of %d ms.".formatted(millis))),
                millis,
                MILLISECONDS);
        try {
            work.run();
        } catch (RekindleException e) {
            cancellation.throwIfCancelled();
            throw e;
        } finally {
            deadline.cancel(false);
        }
    }
}
