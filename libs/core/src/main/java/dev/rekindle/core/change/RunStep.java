package dev.rekindle.core.change;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One event of a run that builds tables.
 *
 * @param outputs the tables that this event names, or null if they are too many to list
 */
public record RunStep(String run, Stage stage, @Nullable List<String> outputs) {
    public enum Stage {
        STARTED,
        WRITING,
        /** In any way, since a run that failed may have written too. */
        ENDED
    }
}
