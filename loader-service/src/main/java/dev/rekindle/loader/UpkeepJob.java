package dev.rekindle.loader;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.catalog.jobs.Attempt;
import dev.rekindle.catalog.jobs.Job;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.catalog.repository.DatasetRows;
import dev.rekindle.core.tracking.Schedule;
import dev.rekindle.datasets.Datasets;
import dev.rekindle.datasets.Upkeep;
import dev.rekindle.runtime.DatasetHome;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** Merges each dataset's small files, and removes the files that nothing needs. A deleted dataset goes by its id. */
@Singleton
class UpkeepJob implements Job {
    private static final Duration INTERVAL = Datasets.GRACE.dividedBy(2);
    private static final Retries RETRIES = new Retries(5, Duration.ofSeconds(30));

    private final DatasetHome home;
    private final Database database;

    UpkeepJob(DatasetHome home, Database database) {
        this.home = home;
        this.database = database;
    }

    @Override
    public String name() {
        return "dataset-upkeep";
    }

    @Override
    public Retries retries() {
        return RETRIES;
    }

    @Override
    public List<Schedule> schedules() {
        return DatasetRows.all(database).stream()
                .map(row -> new Schedule(subjectOf(row), 0, INTERVAL))
                .toList();
    }

    @Override
    public String run(Attempt attempt) {
        Upkeep upkeep = new Upkeep(home.datasets());
        int merged = 0;
        int removed = 0;
        for (DatasetRows.Row row : DatasetRows.all(database)) {
            if (subjectOf(row).equals(attempt.subject())) {
                removed = upkeep.sweep(row.id());
                merged = row.name() == null ? 0 : upkeep.compact(row.name(), attempt.cancellation());
            }
        }
        return "Merged %d small files and removed %d.".formatted(merged, removed);
    }

    private static String subjectOf(DatasetRows.Row row) {
        return requireNonNullElse(row.name(), "deleted:" + row.id());
    }
}
