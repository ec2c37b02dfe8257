package dev.rekindle.flows.sink;

import dev.rekindle.catalog.kinds.Load;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What commits with a table's rows.
 *
 * @param marks by {@link Load#markName}
 * @param runs the latest that loaded it, so that one which is taken over after its commit does not load it again
 * @param revision counts its loads
 */
public record LoadState(Map<String, Mark> marks, List<String> runs, long revision) {
    public static final LoadState NONE = new LoadState(Map.of(), List.of(), 0);

    private static final int KEPT_RUNS = 16;

    /** {@code run} is null for a load that has to be made again. */
    public LoadState next(Map<String, Mark> nextMarks, @Nullable String run) {
        return new LoadState(
                nextMarks,
                Stream.concat(Stream.ofNullable(run), runs.stream())
                        .limit(KEPT_RUNS)
                        .toList(),
                revision + 1);
    }

    /** In microseconds. No later load brings a row with an earlier time. */
    public long completeTo(Duration overlap) {
        return marks.values().stream()
                .mapToLong(mark -> mark.since(overlap))
                .min()
                .orElse(Mark.UNKNOWN);
    }
}
