package dev.rekindle.flows;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.catalog.jobs.Attempt;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.catalog.kinds.Flow;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.flows.sink.Mark;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What the repository knows of each loaded table. Its turns only keep a long load from being overtaken again and again: the
 * table's own marks refuse a load that has been. Every method blocks.
 */
final class LoadedTables {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Database database;

    LoadedTables(Database database) {
        this.database = database;
    }

    void awaitTurn(Flow.Into table, Attempt attempt) {
        Run run = attempt.run();
        while (!take(table, run) && !takeFirst(table, run)) {
            Uninterruptibles.sleepUninterruptibly(POLL);
            attempt.cancellation().throwIfCancelled();
        }
    }

    void endTurn(Flow.Into table, Run run) {
        database.run(handle -> handle.execute(
                "UPDATE rekindle_loaded_tables SET run = NULL WHERE name = ? AND run = ? AND attempt = ?",
                table.id(),
                run.id(),
                run.attempts()));
    }

    /** After the table's commit, so that this is never ahead of it. */
    void loaded(Flow.Into table, Duration took, long completeTo) {
        database.run(handle -> handle.execute(
                "UPDATE rekindle_loaded_tables SET millis = ?, complete_to = ? WHERE name = ?",
                took.toMillis(),
                completeTo,
                table.id()));
    }

    /** In microseconds. No later load brings it a row with an earlier time. */
    long completeTo(Flow.Into table) {
        return database.run(handle -> handle.select(
                        "SELECT complete_to FROM rekindle_loaded_tables WHERE name = ? AND complete_to IS NOT NULL",
                        table.id())
                .mapTo(long.class)
                .findOne()
                .orElse(Mark.UNKNOWN));
    }

    /** In milliseconds, by {@link Flow.Into#id}. */
    Map<String, Long> durations() {
        return database.run(
                handle -> handle.select("SELECT name, millis FROM rekindle_loaded_tables WHERE millis IS NOT NULL")
                        .map((row, context) -> Map.entry(row.getString(1), row.getLong(2)))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private boolean take(Flow.Into table, Run run) {
        return database.run(handle -> handle.execute("""
                UPDATE rekindle_loaded_tables t SET run = ?, attempt = ? WHERE name = ? AND NOT EXISTS (
                  SELECT 1 FROM rekindle_runs r
                  WHERE r.id = t.run AND r.attempts = t.attempt AND r.state = 'RUNNING' AND r.due > CURRENT_TIMESTAMP)""", run.id(), run.attempts(), table.id()) > 0);
    }

    private boolean takeFirst(Flow.Into table, Run run) {
        return Database.unlessDuplicate(() -> database.run(
                        handle -> handle.execute("""
                        INSERT INTO rekindle_loaded_tables (name, run, attempt) SELECT CAST(? AS varchar), CAST(? AS bigint), CAST(? AS integer)
                        WHERE NOT EXISTS (SELECT 1 FROM rekindle_loaded_tables WHERE name = ?)""", table.id(), run.id(), run.attempts(), table.id()) > 0))
                .orElse(false);
    }
}
