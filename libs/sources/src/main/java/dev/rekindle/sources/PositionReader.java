package dev.rekindle.sources;

import com.google.common.base.Stopwatch;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Source;
import dev.rekindle.sources.analysis.Fingerprints;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the position of the source's log, and its session defaults, over a connection of its own. */
final class PositionReader implements AutoCloseable {
    private static final Command POSITION = Command.of("""
            select %s,
              case when not pg_is_in_recovery() then pg_current_wal_insert_lsn() - '0/0' end,
              array(select s.xmin from pg_db_role_setting s
                    where s.setdatabase in (0, (select oid from pg_database where datname = current_database()))
                      and s.setrole in (0, (select oid from pg_roles where rolname = session_user))
                    order by s.setdatabase, s.setrole),
              (extract(epoch from pg_conf_load_time()) * 1000000)::int8,
              (extract(epoch from clock_timestamp()) * 1000000)::int8
            """.formatted(Fingerprints.SERVER));

    private static final Duration NAMES_INTERVAL = Duration.ofSeconds(10);

    private final Stopwatch sinceNames = Stopwatch.createUnstarted();
    private volatile List<String> unmatched = List.of();
    private volatile @Nullable Session session;
    private volatile boolean closed;
    private @Nullable Address connectedTo;
    private long lastReload;

    Source.Position read(SourceSettings settings) {
        Session current = session;
        if (current == null || !current.isReady() || !settings.address().equals(connectedTo)) {
            Optional.ofNullable(current).ifPresent(Session::close);
            current = Session.open(settings.address(), "rekindle-position");
            connectedTo = settings.address();
            session = current;
        }
        if (closed) {
            current.abort();
        }
        if (!settings.neverStore().isEmpty()
                && (!sinceNames.isRunning() || sinceNames.elapsed().compareTo(NAMES_INTERVAL) > 0)) {
            sinceNames.reset().start();
            unmatched = UnmatchedNames.in(settings.neverStore(), current);
        }
        Row row = current.one(POSITION);
        if (row.text(1).isEmpty()) {
            throw new RekindleException(ErrorCode.UNSUPPORTED, "It is a standby. Point its URL at the primary.");
        }
        // Each server process has its own time for the last reload, and a pooler hands out several.
        lastReload = Math.max(lastReload, row.number(3));
        return new Source.Position(
                settings.server(row.text(0)), row.number(1), row.text(2) + lastReload, row.number(4));
    }

    /** As {@link UnmatchedNames} last found them, over this connection because no query can hold it up. */
    List<String> unmatched() {
        return unmatched;
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    /** A reading that is under way fails, and the next connects again. */
    void disconnect() {
        Optional.ofNullable(session).ifPresent(Session::abort);
    }
}
