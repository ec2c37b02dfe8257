package dev.rekindle.sources.capture;

import com.google.common.collect.Lists;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** All that Rekindle writes to a source: transactions with no changes. */
public final class Heartbeats {
    static final String PREFIX = "rekindle";
    static final int MAX_CONTENT = 64;

    private static final String EMIT = """
            select pg_catalog.pg_current_xact_id(), pg_catalog.set_config('synchronous_commit', 'local', true),
              pg_catalog.pg_logical_emit_message(true, '%s', $1::text)""".formatted(PREFIX);
    private static final int RANDOM_OUTCOMES = 8;
    private static final Command BEGIN = Command.of("begin");
    private static final Command ID = Command.of("select pg_catalog.pg_current_xact_id()");
    private static final Command COMMIT = Command.of("commit");
    private static final Command ROLLBACK = Command.of("rollback");
    private static final String STATUS = """
            select case when id < pg_catalog.pg_snapshot_xmax(pg_catalog.pg_current_snapshot())
              then pg_catalog.pg_xact_status(id) end
            from pg_catalog.unnest($1::xid8[]) id""";

    /** Some transactions, and for each its status as {@code pg_xact_status} words it. */
    public record Outcomes(List<Long> ids, List<String> statuses) {
        public boolean areKnownTo(Session session) {
            return statuses.equals(Lists.transform(session.all(Command.of(STATUS, ids)), row -> row.text(0)));
        }
    }

    private Heartbeats() {}

    /** Commits one locally, which also flushes all of the log before it. Returns its transaction id. */
    public static long commit(Session session, String content) {
        return session.one(Command.of(EMIT, content)).number(0);
    }

    /** Commits a few, and rolls back at least one. Having written nothing, they wait for no disk or standby. */
    public static Outcomes writeAtRandom(Session session) {
        int committed = ThreadLocalRandom.current().nextInt((1 << RANDOM_OUTCOMES) - 1);
        List<Command> commands = new ArrayList<>();
        List<String> statuses = new ArrayList<>();
        for (int bit = 0; bit < RANDOM_OUTCOMES; bit++) {
            boolean commits = (committed >> bit & 1) == 1;
            commands.addAll(List.of(BEGIN, ID, commits ? COMMIT : ROLLBACK));
            statuses.add(commits ? "committed" : "aborted");
        }
        List<Long> ids = session.run(commands).stream()
                .flatMap(List::stream)
                .map(row -> row.number(0))
                .toList();
        return new Outcomes(ids, statuses);
    }
}
