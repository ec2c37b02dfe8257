package dev.rekindle.sources;

import com.google.common.collect.MapMaker;
import dev.rekindle.sources.analysis.Fingerprints;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Session;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps sessions between queries. {@link Admission} limits how many are out at once.
 *
 * <p>PostgreSQL never forgets a custom setting such as {@code app.store}: once a session has set it, it reads as empty
 * text where it was NULL or an error. So a session goes only to callers who set every such name that it knows.
 */
final class SessionPool implements AutoCloseable {
    private static final String APPLICATION_NAME = "rekindle";
    private static final Command SERVER = Command.of("select " + Fingerprints.SERVER);

    private volatile SourceSettings settings;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Map<Session, String> servers = new MapMaker().weakKeys().makeMap();
    private String lastServer = "";
    private int lent;
    private int generation;
    private boolean closed;

    /** A session that is out on loan. {@code isNew} tells whether it is known to be alive. */
    record Lease(Session session, Set<String> customSettings, int generation, boolean isNew) {}

    private record Idle(Lease last, long since) {}

    SessionPool(SourceSettings settings) {
        this.settings = settings;
    }

    /** Blocks if it has to connect. */
    Lease take(Set<String> customSettings) {
        int present;
        Idle surplus = null;
        synchronized (this) {
            lent++;
            present = generation;
            Optional<Idle> fit = idle.stream()
                    .filter(candidate ->
                            customSettings.containsAll(candidate.last().customSettings()))
                    .max(Comparator.comparingInt(
                            candidate -> candidate.last().customSettings().size()));
            if (fit.isPresent()) {
                idle.remove(fit.get());
                return new Lease(fit.get().last().session(), customSettings, present, false);
            }
            if (lent + idle.size() > settings.pool().size()) {
                surplus = idle.pollLast();
            }
        }
        if (surplus != null) {
            surplus.last().session().close();
        }
        try {
            return new Lease(open(), customSettings, present, true);
        } catch (RuntimeException e) {
            synchronized (this) {
                lent--;
            }
            throw e;
        }
    }

    /** {@code clean} says that it is outside any transaction and carries nothing of its last caller's. */
    void give(Lease lease, boolean clean) {
        synchronized (this) {
            lent--;
            if (clean && !closed && lent + idle.size() < settings.pool().size() && lease.generation() == generation) {
                idle.addFirst(new Idle(lease, System.nanoTime()));
                return;
            }
        }
        lease.session().close();
    }

    synchronized void adjust(SourceSettings next) {
        boolean sameLogin = next.address().equals(settings.address());
        settings = next;
        if (!sameLogin) {
            renew();
        }
    }

    /** No session that is open now will be lent again. */
    synchronized void renew() {
        generation++;
        idle.forEach(entry -> entry.last().session().close());
        idle.clear();
    }

    /**
     * Told which server the address now leads to. A primary that has been replaced may never say so, and the queries that
     * it was running would keep their places in the pool until they timed out.
     */
    synchronized void follow(String server) {
        if (!server.equals(lastServer)) {
            lastServer = server;
            servers.forEach((session, its) -> {
                if (!its.equals(server)) {
                    session.abort();
                }
            });
        }
    }

    synchronized void closeLongIdle() {
        long limit = settings.pool().idleLimit().toNanos();
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().since() > limit) {
            idle.removeLast().last().session().close();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        renew();
    }

    private Session open() {
        Session session = Session.open(settings.address(), APPLICATION_NAME);
        try {
            servers.put(session, settings.server(session.one(SERVER).text(0)));
            return session;
        } catch (RuntimeException e) {
            session.abort();
            throw e;
        }
    }
}
