package dev.rekindle.sources;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.core.Cancellation;
import dev.rekindle.sources.jdbc.Writers;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Link;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Reads PostgreSQL's {@link Horizon}. Every role sees each transaction's lock on its own virtual id, but only one with
 * {@code pg_read_all_stats} sees when another role's began. One that has written nothing counts too, since it still may.
 */
final class OpenTransactions {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Command CLOCK = Command.of(
            "select (extract(epoch from pg_catalog.clock_timestamp()) * 1e6)::int8, pg_catalog.pg_is_in_recovery()");
    private static final Command OPEN = Command.of("""
            select l.virtualxid, (extract(epoch from a.xact_start) * 1e6)::int8
            from pg_catalog.pg_locks l join pg_catalog.pg_stat_activity a using (pid)
            where l.locktype = 'virtualxid' and l.mode = 'ExclusiveLock' and a.datname = pg_catalog.current_database()
              and a.usesysid is not null and a.application_name <> $1
              and not (a.usename = session_user and a.application_name like 'rekindle%')
            union all
            select $2::text || transaction::text, null from pg_catalog.pg_prepared_xacts where database = pg_catalog.current_database()""", Writers.APPLICATION, Horizon.PREPARED);

    private OpenTransactions() {}

    /** A replica's transactions are open on its primary. */
    static Horizon read(Link link, SourceSettings settings, Duration patience, Cancellation cancellation) {
        Row clock = link.use(settings.address(), session -> session.one(CLOCK));
        if (!clock.flag(1)) {
            return after(clock, () -> link.use(settings.address(), OpenTransactions::open), patience, cancellation);
        }
        try (Session primary = Session.open(settings.captureAddress(), "rekindle-primary")) {
            return after(primary.one(CLOCK), () -> open(primary), patience, cancellation);
        }
    }

    private static Horizon after(
            Row clock, Supplier<List<Horizon.Open>> reader, Duration patience, Cancellation cancellation) {
        long deadline = System.nanoTime() + patience.toNanos();
        List<Horizon.Open> open = reader.get();
        Set<String> first = open.stream().map(Horizon.Open::id).collect(Collectors.toSet());
        while (open.stream().anyMatch(one -> one.began() == null) && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(POLL);
            cancellation.throwIfCancelled();
            open = reader.get().stream()
                    .filter(one -> first.contains(one.id()) || one.id().startsWith(Horizon.PREPARED))
                    .toList();
        }
        return new Horizon(instant(clock.number(0)), open);
    }

    private static List<Horizon.Open> open(Session session) {
        return session.all(OPEN).stream()
                .map(row -> new Horizon.Open(row.text(0), row.text(1).isEmpty() ? null : instant(row.number(1))))
                .toList();
    }

    private static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
