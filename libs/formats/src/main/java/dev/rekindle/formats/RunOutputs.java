package dev.rekindle.formats;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.rekindle.core.change.RunStep;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.event.Event;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the outputs of one source's recent runs, since the event that ends one often lists none. Events may repeat and come in any
 * order.
 */
public final class RunOutputs {
    private static final long MEMORY = 16L << 20;

    private final Cache<String, Known> runs = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MEMORY)
            .weigher((String id, Known run) -> (int) (3 * Sizes.OBJECT + Sizes.of(run.outputs())))
            .build();

    /** @param outputs null if they are too many to list */
    private record Known(
            boolean started,
            boolean mayHaveWritten,
            @Nullable List<String> outputs) {
        static final Known NOTHING = new Known(false, false, List.of());

        Known and(RunStep step) {
            List<String> all = outputs == null || step.outputs() == null
                    ? null
                    : Stream.concat(outputs.stream(), step.outputs().stream())
                            .distinct()
                            .toList();
            boolean start = step.stage() == RunStep.Stage.STARTED;
            return new Known(
                    started || start,
                    mayHaveWritten || !start,
                    all == null || all.isEmpty() || Event.Announcement.areTableNames(all) ? all : null);
        }
    }

    /** What to drop now. A run that names no outputs, and whose start was missed, may have written anything. */
    public synchronized Optional<Event.Announcement> note(Event.RunReported report) {
        String key = report.step().run();
        Known run = requireNonNullElse(runs.getIfPresent(key), Known.NOTHING).and(report.step());
        runs.put(key, run);
        List<String> outputs = run.outputs();
        if (!run.mayHaveWritten() || (run.started() && outputs != null && outputs.isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(new Event.Announcement(report.source(), outputs == null ? List.of() : outputs, null));
    }
}
