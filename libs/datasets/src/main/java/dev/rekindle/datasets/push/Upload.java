package dev.rekindle.datasets.push;

import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.Published;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An upload that has not expired.
 *
 * @param datasetId the life of the dataset that it was opened on
 * @param outcome once it has been published
 */
public record Upload(
        String id,
        String datasetId,
        String owner,
        Instant expires,
        Terms terms,
        @Nullable Outcome outcome) {
    public enum Mode {
        REPLACE,
        APPEND,
        UPSERT
    }

    /**
     * What is fixed when it is opened.
     *
     * @param tables those that may get chunks
     * @param listed the caller named them, so a replace empties one that gets none
     * @param name by which its owner finds it again
     */
    public record Terms(
            String dataset,
            Mode mode,
            Map<String, TableShape> tables,
            boolean listed,
            boolean skipBadRows,
            @Nullable String name) {
        /** As the dataset spells it. */
        public String table(String wanted) {
            return tables.keySet().stream()
                    .filter(known -> Ascii.equalsIgnoreCase(known, wanted))
                    .findFirst()
                    .orElseThrow(() -> new RekindleException(
                            ErrorCode.NOT_FOUND,
                            "There is no table \"%s\" to push to. %s Declare others in Dataset/%s."
                                    .formatted(
                                            Ascii.truncate(wanted, 128, "..."),
                                            tables.isEmpty()
                                                    ? "There are none."
                                                    : "There are: " + String.join(", ", tables.keySet()) + ".",
                                            dataset)));
        }
    }

    /** {@code skipped} counts the bad rows that were left out. */
    public record Outcome(long version, Map<String, Published.Counts> tables, long skipped) {}
}
