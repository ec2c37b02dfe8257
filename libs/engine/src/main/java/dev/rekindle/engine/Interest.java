package dev.rekindle.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rekindle.core.coherence.Dating;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Form;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import dev.rekindle.core.tracking.Schedule;
import dev.rekindle.core.tracking.Tracking;

/**
 * Tells loader-service which results of a source that is not streamed are being read, so that it refreshes them and drops the
 * others. Each is reported at its first read, and then now and again.
 */
final class Interest {
    private static final int MAX_QUERY_CHARACTERS = 64 * 1024;
    private static final int MAX_REMEMBERED = 100_000;

    private final TrackedSource source;
    private final String edition;
    private final EventSink events;
    private final Cache<Subject, Report> reported = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .executor(Runnable::run)
            .build();
    private boolean closed;

    private record Subject(CacheKey key, Schedule schedule, boolean warm) {}

    private record Report(long nextAt, long revision) {}

    Interest(TrackedSource source, String edition, EventSink events) {
        this.source = source;
        this.edition = edition;
        this.events = events;
    }

    /** {@code revision} is the catalog's, under which the read was allowed. */
    void record(Request request, Query run, Answer answer, long arrival, long revision) {
        Tracking tracking = source.ledger().tracking();
        Served served = answer.served();
        if (tracking.seesEveryCommit()
                || !(answer instanceof Answer.Whole whole)
                || (served.bypass() != null && !Shadow.wouldHaveHit(served))) {
            return;
        }
        Dating dating = source.ledger().dating(whole.result().token());
        Schedule schedule = tracking.schedule(request.timing(), dating != null && dating.guardsAccess());
        Subject subject = new Subject(served.key(), schedule, request.warm());
        Report last = reported.getIfPresent(subject);
        if (last != null && arrival < last.nextAt() && revision == last.revision()) {
            return;
        }
        reported.put(subject, new Report(arrival + schedule.reportPause().toNanos(), revision));
        boolean refreshed =
                request.warm() && run.form().kind() == Form.Kind.ROWS && run.weight() <= MAX_QUERY_CHARACTERS;
        send(new Event.ResultWanted(
                source.name(),
                edition,
                served.key(),
                refreshed ? run : null,
                revision,
                dating == null ? 0 : NANOSECONDS.toMillis(arrival - dating.beganAt()),
                schedule.refreshEvery().toMillis(),
                schedule.idleAfter().plus(schedule.reportPause()).toMillis()));
    }

    /** Nothing more is reported once this returns. */
    synchronized void close() {
        closed = true;
    }

    private synchronized void send(Event event) {
        if (!closed) {
            events.send(event);
        }
    }
}
