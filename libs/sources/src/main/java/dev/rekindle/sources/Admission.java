package dev.rekindle.sources;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Iterables;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Source;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a query may have a connection. Readers go first and wait only so long. Background work waits for as long
 * as it takes, and holds no more connections than its budget.
 */
final class Admission {
    private final String source;
    private final ScheduledExecutorService timer;
    private final Set<Turn> readers = new LinkedHashSet<>();
    private final Set<Turn> background = new LinkedHashSet<>();
    private volatile SourceSettings.Pool limits;
    private int running;
    private int runningInBackground;

    private record Turn(CompletableFuture<Void> future) {}

    Admission(String source, SourceSettings.Pool limits, ScheduledExecutorService timer) {
        this.source = source;
        this.limits = limits;
        this.timer = timer;
    }

    /** Completes when the query may run. It must then {@link #leave}. */
    CompletableFuture<Void> enter(Source.Lane lane, Cancellation cancellation) {
        Turn turn = new Turn(new CompletableFuture<>());
        Set<Turn> queue = lane == Source.Lane.READER ? readers : background;
        synchronized (this) {
            if (readers.isEmpty() && queue.isEmpty() && take(lane)) {
                return completedFuture(null);
            }
            if (queue.size() >= limits.queue()) {
                return CompletableFuture.failedFuture(busy("%d queries are already waiting".formatted(queue.size())));
            }
            queue.add(turn);
        }
        cancellation.onCancel(reason -> giveUp(queue, turn, reason));
        if (lane == Source.Lane.READER) {
            long millis = limits.waitLimit().toMillis();
            ScheduledFuture<?> deadline = timer.schedule(
                    () -> giveUp(queue, turn, busy("none came free within %d ms".formatted(millis))),
                    millis,
                    MILLISECONDS);
            turn.future().whenComplete((admitted, failure) -> deadline.cancel(false));
        }
        return turn.future();
    }

    void leave(Source.Lane lane) {
        synchronized (this) {
            running--;
            if (lane == Source.Lane.BACKGROUND) {
                runningInBackground--;
            }
        }
        admitWaiting();
    }

    /** Queries that are running carry on, even past a lower limit. */
    void limit(SourceSettings.Pool next) {
        limits = next;
        admitWaiting();
    }

    private void admitWaiting() {
        for (Turn next = nextTurn(); next != null; next = nextTurn()) {
            next.future().complete(null);
        }
    }

    private synchronized @Nullable Turn nextTurn() {
        if (!readers.isEmpty() && take(Source.Lane.READER)) {
            return Iterables.consumingIterable(readers).iterator().next();
        }
        return !background.isEmpty() && take(Source.Lane.BACKGROUND)
                ? Iterables.consumingIterable(background).iterator().next()
                : null;
    }

    synchronized int running() {
        return running;
    }

    synchronized int waiting() {
        return readers.size() + background.size();
    }

    private boolean take(Source.Lane lane) {
        boolean inBackground = lane == Source.Lane.BACKGROUND;
        if (running >= limits.size() || (inBackground && runningInBackground >= limits.background())) {
            return false;
        }
        running++;
        runningInBackground += inBackground ? 1 : 0;
        return true;
    }

    private void giveUp(Set<Turn> queue, Turn turn, RekindleException reason) {
        synchronized (this) {
            if (!queue.remove(turn)) {
                return;
            }
        }
        turn.future().completeExceptionally(reason);
    }

    private RekindleException busy(String why) {
        return new RekindleException(
                ErrorCode.SOURCE_BUSY,
                "All %d connections to %s are in use, and %s.".formatted(limits.size(), source, why));
    }
}
