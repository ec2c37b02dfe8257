package dev.rekindle.core.coherence;

import dev.rekindle.core.footprint.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a source that is not streamed is known to have done to some tables. A result on any other table is only as fresh as
 * its age.
 *
 * @param tables as {@link TableName#calledAnyOf} reads them, or none for all of the source's
 * @param upTo every commit to them before this time on the epoch's clock has been matched. At {@link #NOT_YET} their
 *     results are stored, but not served.
 * @param problem if there is one, nothing that reads them is cached. Any caller may be told it.
 */
public record Witness(
        List<String> tables, long upTo, @Nullable String problem) {
    public static final long NOT_YET = Long.MIN_VALUE;

    public Witness {
        tables = List.copyOf(tables);
    }
}
