package dev.rekindle.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.access.Login;
import dev.rekindle.access.Permit;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Request;
import dev.rekindle.engine.Served;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's watch, confined to the thread of {@link Watches}.
 *
 * <p>Nothing is queued: it does not read while its client is still taking the last result. A result goes out only if, on
 * the event loop and just before the write, the login is still allowed the very request that it was read under.
 */
final class Watch {
    /** These say nothing against the query itself, and can begin or end while it is being watched. */
    private static final Set<Cacheability.Reason> POLLED = Set.of(
            Cacheability.Reason.NOT_TRACKING,
            Cacheability.Reason.SWITCHED_OFF,
            Cacheability.Reason.SHADOW,
            Cacheability.Reason.EXCLUDED);

    /** These are tried again for a while, with nothing sent meanwhile. */
    private static final Set<ErrorCode> PASSING = EnumSet.of(
            ErrorCode.RATE_LIMITED,
            ErrorCode.OVERLOADED,
            ErrorCode.SOURCE_BUSY,
            ErrorCode.SOURCE_UNAVAILABLE,
            ErrorCode.RIGHTS_UNCONFIRMED);

    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Watches watches;
    private final Login login;
    private final Ask ask;
    private final Subscriber subscriber;

    private String etag;
    private @Nullable WatchedKey watched;

    /** Null when it must read again, whatever the ledger says. */
    private @Nullable Seen seen;

    private @Nullable Cancellation reading;
    private boolean sending;
    private boolean begun;
    private boolean polling;
    private boolean closed;
    private long sentAt;
    private @Nullable Trouble trouble;

    private record Seen(Request request, FillToken token) {}

    private record Found(Seen seen, Served served, Subscriber.Update update) {}

    private record Trouble(long since, long retryAt) {}

    Watch(Watches watches, Login login, Ask ask, String etag, Subscriber subscriber) {
        this.watches = watches;
        this.login = login;
        this.ask = ask;
        this.etag = etag;
        this.subscriber = subscriber;
    }

    void start() {
        try {
            watches.admit(this, permit().caller().principal().name());
            read();
        } catch (RuntimeException refused) {
            end(refused);
        }
    }

    boolean isPolling() {
        return polling;
    }

    boolean wantsToRead() {
        return !closed
                && !sending
                && reading == null
                && (trouble == null || System.nanoTime() - trouble.retryAt() >= 0)
                && (seen == null || !watches.isCurrent(seen.request(), seen.token()));
    }

    /** Completes when the read has ended, without waiting for the client. */
    CompletableFuture<?> read() {
        Cancellation own = new Cancellation();
        reading = own;
        return completedFuture(own)
                .thenCompose(unused -> find(permit(), own))
                .whenCompleteAsync(
                        (found, failure) -> {
                            reading = null;
                            if (failure != null) {
                                failed(failure);
                            } else if (!closed) {
                                take(found);
                            }
                        },
                        watches.thread);
    }

    /** Decides its rights again, and does whatever has come due. */
    void review() {
        try {
            Request allowed = permit().request();
            if (seen != null && !seen.request().equals(allowed)) {
                seen = null;
            }
        } catch (RuntimeException refused) {
            failed(refused);
        }
        if (begun
                && !closed
                && !sending
                && System.nanoTime() - sentAt >= watches.heartbeat().toNanos()) {
            String latest = etag;
            send(latest, () -> subscriber.heartbeat(latest).thenApply(sent -> true));
        }
        wakeIfDue();
    }

    void close() {
        closed = true;
        watches.dismiss(this);
        if (watched != null) {
            watches.leave(this, watched);
            watched = null;
        }
        if (reading != null) {
            reading.cancel();
        }
    }

    /** Safe on any thread. */
    private Permit permit() {
        return watches.reads.allow(login, ask).join().withoutMaxStale();
    }

    private CompletableFuture<Found> find(Permit permit, Cancellation cancellation) {
        return watches.reads.readWhole(ask, permit, cancellation).thenCompose(whole -> {
            Cacheability.Bypass bypass = whole.served().bypass();
            if (bypass != null && !POLLED.contains(bypass.reason())) {
                throw new RekindleException(
                        ErrorCode.UNSUPPORTED,
                        "This query cannot be watched, because it is not cached (%s). %s"
                                .formatted(Labels.of(bypass.reason()), bypass.explanation()));
            }
            Seen read = new Seen(permit.request(), whole.result().token());
            return subscriber.prepare(whole).thenApply(update -> new Found(read, whole.served(), update));
        });
    }

    private void take(Found found) {
        Request request = found.seen().request();
        trouble = null;
        polling = found.served().bypass() != null;
        follow(request.query().source(), found.served().key());
        Subscriber.Update update = found.update();
        boolean changed = !update.etag().equals(etag);
        seen = found.seen();
        if (sending) {
            // A heartbeat that began during the read has not gone yet.
            seen = changed ? null : seen;
        } else if (changed || !begun) {
            send(update.etag(), () -> {
                if (!permit().request().equals(request)) {
                    return completedFuture(false);
                }
                return (changed ? update.send().get() : subscriber.heartbeat(update.etag())).thenApply(sent -> true);
            });
        }
        wakeIfDue();
    }

    private void follow(String source, CacheKey key) {
        if (watched != null && !watched.key.equals(key)) {
            watches.leave(this, watched);
        }
        watched = watches.join(this, source, key, polling ? WatchedKey.POLL : WatchedKey.PAUSE);
    }

    /** The write runs on the event loop, and says whether it took place. */
    private void send(String next, Supplier<CompletableFuture<Boolean>> write) {
        sending = true;
        completedFuture(write)
                .thenComposeAsync(Supplier::get, subscriber::onEventLoop)
                .whenCompleteAsync(
                        (written, failure) -> {
                            sending = false;
                            if (failure != null) {
                                failed(failure);
                            } else if (written) {
                                begun = true;
                                etag = next;
                                sentAt = System.nanoTime();
                            } else {
                                seen = null;
                            }
                            wakeIfDue();
                        },
                        watches.thread);
    }

    private void wakeIfDue() {
        WatchedKey key = watched;
        if (key != null && wantsToRead()) {
            key.wake();
        }
    }

    private void failed(Throwable failure) {
        long now = System.nanoTime();
        long since = trouble == null ? now : trouble.since();
        trouble = new Trouble(since, now + RETRY.toNanos());
        seen = null;
        if (!begun || !PASSING.contains(RekindleException.of(failure).code()) || now - since > PATIENCE.toNanos()) {
            end(failure);
        }
    }

    void end(Throwable failure) {
        if (!closed) {
            close();
            subscriber.onEventLoop(() -> subscriber.end(failure));
        }
    }
}
