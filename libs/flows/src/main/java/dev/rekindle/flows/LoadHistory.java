package dev.rekindle.flows;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.catalog.jobs.Attempt;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.flows.LoadRecord.State;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** The loads of each run, in the repository. What a table holds is decided by its own marks, never by this. It blocks. */
public final class LoadHistory {
    private static final int MAX_OUTCOME = 2_000;
    private static final String OWN =
            " WHERE run = ? AND flow = ? AND EXISTS (SELECT 1 FROM rekindle_runs r WHERE r.id = run AND r.attempts = ?)";

    private final Database database;

    /** Null matches anything. {@code before} is a load's id. */
    public record Filter(
            @Nullable String flow,
            @Nullable Long run,
            @Nullable Long before,
            int limit) {}

    /** How a load ended. */
    record Ending(State state, long read, long added, long removed, String outcome) {
        static Ending without(State state, String why) {
            return new Ending(state, 0, 0, 0, why);
        }
    }

    public LoadHistory(Database database) {
        this.database = database;
    }

    /** Newest first. */
    public List<LoadRecord> list(Filter filter) {
        Map<String, @Nullable Object> conditions = new LinkedHashMap<>();
        conditions.put("l.flow = ?", filter.flow() == null ? null : Database.fitted(filter.flow(), Integer.MAX_VALUE));
        conditions.put("l.run = ?", filter.run());
        conditions.put("l.id < ?", requireNonNullElse(filter.before(), Long.MAX_VALUE));
        conditions.values().removeIf(Objects::isNull);
        String sql =
                "SELECT l.*, r.slot FROM rekindle_loads l JOIN rekindle_runs r ON r.id = l.run WHERE %s ORDER BY l.id DESC LIMIT %s"
                        .formatted(String.join(" AND ", conditions.keySet()), filter.limit());
        return database.run(handle -> handle.select(sql, conditions.values().toArray())
                .map((row, context) -> read(row))
                .list());
    }

    /** By flow. */
    Map<String, State> statesIn(long run) {
        return list(new Filter(null, run, null, Integer.MAX_VALUE)).stream()
                .collect(Collectors.toMap(LoadRecord::flow, LoadRecord::state));
    }

    /** Lists the loads as waiting, in place of whatever an earlier attempt left unfinished. */
    void expect(Attempt attempt, List<Load> loads) {
        long run = attempt.run().id();
        attempt.commit(handle -> {
            handle.execute("DELETE FROM rekindle_loads WHERE run = ? AND state <> 'SUCCEEDED'", run);
            Set<String> done = handle.select("SELECT flow FROM rekindle_loads WHERE run = ?", run)
                    .mapTo(String.class)
                    .set();
            PreparedBatch batch = handle.prepareBatch(
                    "INSERT INTO rekindle_loads (run, flow, trigger_name, state) VALUES (?, ?, ?, 'WAITING')");
            loads.stream()
                    .filter(load -> !done.contains(load.name()))
                    .forEach(load -> batch.bind(0, run)
                            .bind(1, load.name())
                            .bind(2, load.triggerName())
                            .add());
            return batch.execute();
        });
    }

    void start(Run run, String flow) {
        database.run(handle -> handle.execute(
                "UPDATE rekindle_loads SET state = 'RUNNING', started = CURRENT_TIMESTAMP" + OWN,
                run.id(),
                flow,
                run.attempts()));
    }

    void end(Run run, String flow, Ending ending) {
        database.run(handle -> handle.execute(
                "UPDATE rekindle_loads SET state = ?, ended = CURRENT_TIMESTAMP, rows_read = ?, rows_added = ?, rows_removed = ?, outcome = ?"
                        + OWN,
                ending.state().name(),
                ending.read(),
                ending.added(),
                ending.removed(),
                Database.fitted(ending.outcome(), MAX_OUTCOME),
                run.id(),
                flow,
                run.attempts()));
    }

    private static LoadRecord read(ResultSet row) throws SQLException {
        State state = State.valueOf(row.getString("state"));
        boolean abandoned = row.getString("slot") == null && (state == State.WAITING || state == State.RUNNING);
        return new LoadRecord(
                row.getLong("id"),
                row.getLong("run"),
                row.getString("flow"),
                row.getString("trigger_name"),
                abandoned ? State.CANCELLED : state,
                instant(row, "started"),
                instant(row, "ended"),
                row.getLong("rows_read"),
                row.getLong("rows_added"),
                row.getLong("rows_removed"),
                row.getString("outcome"));
    }

    private static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }
}
