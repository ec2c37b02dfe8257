package dev.rekindle.sources.capture;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.coherence.Matcher;
import dev.rekindle.core.event.Event;
import dev.rekindle.sources.analysis.Coverage;
import dev.rekindle.sources.analysis.Fingerprints;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Covers for what {@code pgoutput} leaves out after a publication has been altered.
 *
 * <p>Altering one does not wait for writers, and each row is published or not by the catalog as it was when the row was
 * written. So a transaction that spans the change can commit, unseen, to a table that by then looks tracked. The tables
 * concerned are therefore announced as changed at once, and again whenever a transaction that was open then has ended.
 * Whatever leaves the publication needs none of this: its fingerprint changes.
 */
final class PublicationWatch {
    private static final String VERSION = """
            select concat_ws(';', p.oid, p.xmin, array(select s.oid from %s s where s.pnpubid = p.oid order by 1)),
              (select concat_ws(';', count(*), sum(oid::int8)) from pg_publication_rel where prpubid = p.oid)
            from pg_publication p where p.pubname = $1""";
    private static final String ENTRIES = """
            select r.oid, r.prrelid from pg_publication_rel r join pg_publication p on p.oid = r.prpubid
            where p.pubname = $1""";
    private static final String NAMES = """
            with recursive below(id) as (
              select unnest($1::oid[]) union select i.inhrelid from pg_inherits i join below on i.inhparent = below.id)
            select n.nspname || '.' || c.relname
            from below join pg_class c on c.oid = below.id join pg_namespace n on n.oid = c.relnamespace""";
    private static final Command EXISTING = Command.of("select pubname from pg_publication order by 1 limit 10");
    private static final Command SNAPSHOT = Command.of("select pg_catalog.pg_current_snapshot()");

    /** The first releases of May 2025, by major version. */
    private static final Map<Integer, Integer> MENDED_IN = Map.of(14, 18, 15, 13, 16, 9, 17, 5);

    private final String source;
    private final String publication;
    private final Session session;
    private final List<Doubt> doubts = new ArrayList<>();
    private Row version;
    private Map<Long, Long> entries;

    private record Doubt(Event.Announcement tables, Set<Long> writers) {}

    /** Make it before the slot, which waits for the writers that span any earlier change. */
    PublicationWatch(String source, String publication, Session session) {
        this.source = source;
        this.publication = publication;
        this.session = session;
        this.version = readVersion();
        this.entries = readEntries();
    }

    /**
     * An older server can go on leaving a table out for as long as the stream lasts. From version 15, it may also give NULL
     * for an old row's column that was added with a default.
     */
    static boolean isMended(Session session) {
        return session.minorVersion() >= MENDED_IN.getOrDefault(session.majorVersion(), 0);
    }

    /** For each heartbeat after which any transaction has finished. {@code now} was taken once it had passed. */
    void check(Snapshot now, Matcher matcher) {
        for (Doubt doubt : doubts) {
            if (doubt.writers().removeIf(now::sees)) {
                matcher.accept(doubt.tables());
            }
        }
        doubts.removeIf(doubt -> doubt.writers().isEmpty());
        readChange().ifPresent(tables -> {
            if (!isMended(session)) {
                throw new RekindleException(
                        ErrorCode.SOURCE_BUSY,
                        "Its stream starts again, since publication %s was altered. The latest minor release of PostgreSQL would not need that."
                                .formatted(publication));
            }
            // A snapshot lists only the transactions that are older than one which has finished.
            Heartbeats.commit(session, "");
            doubts.add(new Doubt(
                    tables, new HashSet<>(session.one(SNAPSHOT).snapshot(0).running())));
            matcher.accept(tables);
        });
    }

    /** An entry that is removed can widen it too, if it was a partition's own row filter. */
    private Optional<Event.Announcement> readChange() {
        Row before = version;
        version = readVersion();
        if (version.equals(before)) {
            return Optional.empty();
        }
        Map<Long, Long> entriesBefore = entries;
        entries = readEntries();
        if (!version.text(0).equals(before.text(0))) {
            return Optional.of(Event.Announcement.everythingIn(source));
        }
        List<Long> changed = Sets.symmetricDifference(entriesBefore.entrySet(), entries.entrySet()).stream()
                .map(Map.Entry::getValue)
                .toList();
        List<String> tables = read(Command.of(NAMES, changed)).stream()
                .map(row -> row.text(0))
                .toList();
        return tables.isEmpty() ? Optional.empty() : Optional.of(new Event.Announcement(source, tables, null));
    }

    private Row readVersion() {
        List<Row> found = read(Command.of(VERSION.formatted(Coverage.publishedSchemas(session)), publication));
        if (found.isEmpty()) {
            throw new RekindleException(
                    ErrorCode.UNSUPPORTED,
                    "%s This database has the publications %s."
                            .formatted(
                                    Coverage.missing(publication),
                                    Lists.transform(read(EXISTING), row -> row.text(0))));
        }
        return found.get(0);
    }

    private Map<Long, Long> readEntries() {
        return read(Command.of(ENTRIES, publication)).stream()
                .collect(Collectors.toMap(row -> row.number(0), row -> row.number(1)));
    }

    private List<Row> read(Command command) {
        return session.run(List.of(Fingerprints.SETTINGS, command)).get(1);
    }
}
