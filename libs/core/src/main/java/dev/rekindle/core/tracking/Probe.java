package dev.rekindle.core.tracking;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.TableName;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A query whose answer changes whenever some tables do.
 *
 * @param tables as {@link TableName#calledAnyOf} reads them, or none for all of the source's
 */
public record Probe(
        List<String> tables, String sql, @Nullable Duration every) {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);
    private static final Duration SHORTEST = Duration.ofMillis(250);
    private static final Duration LONGEST = Duration.ofDays(7);

    public Probe {
        tables = List.copyOf(tables);
    }

    public Duration interval() {
        return requireNonNullElse(every, DEFAULT_INTERVAL);
    }

    /** Tells {@code refusal} the name of each field that is wrong, and what it must be. */
    public void check(BiConsumer<String, String> refusal) {
        if (!tables.isEmpty() && !Event.Announcement.areTableNames(tables)) {
            refusal.accept("tables", "must be " + Event.Announcement.TABLE_NAMES);
        }
        if (sql.isBlank()) {
            refusal.accept("sql", "cannot be blank");
        }
        if (interval().compareTo(SHORTEST) < 0 || interval().compareTo(LONGEST) > 0) {
            refusal.accept("every", "must be between 250ms and 7d");
        }
    }
}
