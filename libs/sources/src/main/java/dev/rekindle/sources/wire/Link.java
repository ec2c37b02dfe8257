package dev.rekindle.sources.wire;

import dev.rekindle.core.RekindleException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One session for short statements of Rekindle's own, opened when it is needed and again when it is lost. */
public final class Link implements AutoCloseable {
    private final String applicationName;
    private volatile @Nullable Session session;
    private volatile boolean closed;
    private @Nullable Address connectedTo;

    public Link(String applicationName) {
        this.applicationName = applicationName;
    }

    /** The work is repeated on a new session if the old one turns out to be dead. */
    public synchronized <T> T use(Address address, Function<Session, T> work) {
        Session old = session;
        if (old != null && old.isReady() && address.equals(connectedTo)) {
            try {
                return work.apply(old);
            } catch (RekindleException e) {
                if (old.isReady() || closed) {
                    // It may be inside a failed transaction.
                    old.close();
                    throw e;
                }
            }
        }
        Optional.ofNullable(old).ifPresent(Session::close);
        Session opened = Session.open(address, applicationName);
        connectedTo = address;
        session = opened;
        boolean fit = false;
        try {
            T outcome = work.apply(opened);
            fit = !closed;
            return outcome;
        } finally {
            if (!fit) {
                opened.close();
            }
        }
    }

    /** Work that comes later has a session for as long as it takes. */
    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    /** The next work connects again. Never blocks. */
    public void disconnect() {
        Optional.ofNullable(session).ifPresent(Session::abort);
    }
}
