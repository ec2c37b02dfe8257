package dev.rekindle.catalog.jobs;

import dev.rekindle.catalog.repository.Database;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jspecify.annotations.Nullable;

/** Turns schedules into runs. Every worker tries, and the one that moves a schedule's row on asks for the run. */
final class Schedules {
    private final Database database;

    private record Stored(long version, Instant due) {}

    Schedules(Database database) {
        this.database = database;
    }

    /** Blocks. However many intervals have passed with no worker, they make one run. */
    void fire(Job job) {
        List<Job.Schedule> wanted = job.schedules();
        Instant now = database.run(Database::now);
        Map<String, Stored> stored = new HashMap<>();
        database.run(handle -> handle.select(
                                "SELECT subject, version, due FROM rekindle_schedules WHERE job = ?", job.name())
                        .map((row, context) -> Map.entry(
                                row.getString(1),
                                new Stored(
                                        row.getLong(2),
                                        row.getObject(3, OffsetDateTime.class).toInstant())))
                        .list())
                .forEach(entry -> stored.put(entry.getKey(), entry.getValue()));
        for (Job.Schedule schedule : wanted) {
            Stored last = stored.remove(schedule.subject());
            boolean changed = last == null || last.version() != schedule.version();
            if (changed || (last != null && !last.due().isAfter(now))) {
                Database.unlessDuplicate(() -> database.write(handle -> {
                    boolean won = advance(handle, job.name(), schedule, last, now);
                    if (won && (schedule.atOnce() || !changed)) {
                        Runs.request(handle, job.name(), schedule.subject(), changed ? "definition" : "schedule");
                    }
                    return won;
                }));
            }
        }
        for (String gone : stored.keySet()) {
            database.run(handle ->
                    handle.execute("DELETE FROM rekindle_schedules WHERE job = ? AND subject = ?", job.name(), gone));
        }
    }

    private static boolean advance(
            Handle handle, String job, Job.Schedule schedule, @Nullable Stored last, Instant now) {
        Argument due = Database.time(schedule.nextAfter().apply(now));
        int changed = last == null
                ? handle.execute(
                        "INSERT INTO rekindle_schedules VALUES (?, ?, ?, ?)",
                        job,
                        schedule.subject(),
                        schedule.version(),
                        due)
                : handle.execute(
                        "UPDATE rekindle_schedules SET version = ?, due = ? WHERE job = ? AND subject = ? AND due = ?",
                        schedule.version(),
                        due,
                        job,
                        schedule.subject(),
                        Database.time(last.due()));
        return changed > 0;
    }
}
