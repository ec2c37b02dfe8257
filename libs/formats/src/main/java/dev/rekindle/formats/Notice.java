package dev.rekindle.formats;

import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.RunStep;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** One thing that an outside event says. */
public sealed interface Notice {
    Notice EVERYTHING = new Announced(List.of());

    /** The values in the columns of {@code mayBeNull} may stand for NULL. */
    record Row(TableName table, RowChange change, Set<String> mayBeNull) implements Notice {}

    /** Any of its rows may have changed. An empty schema stands for any. */
    record Table(TableName table) implements Notice {}

    /** These were rebuilt or redefined, as in {@link Event.Announcement}. */
    record Announced(List<String> tables) implements Notice {
        /** Covers the whole source if the names are too many or too long. */
        static Notice orEverything(Collection<String> names) {
            List<String> listed = List.copyOf(names);
            return Event.Announcement.areTableNames(listed) ? new Announced(listed) : EVERYTHING;
        }
    }

    record Run(RunStep step) implements Notice {}

    /** Its time is in milliseconds from 1970, on the producer's clock */
    record Heartbeat(long at) implements Notice {}

    /** The producer was this far behind its database. */
    record Lag(long millis) implements Notice {}

    /** It comes with notices for all that the event could concern. The reason quotes nothing from the event. */
    record Unreadable(String reason) implements Notice {}
}
