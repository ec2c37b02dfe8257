package dev.rekindle.sql.footprint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether a column can have any bearing on the answer. A subquery's output has none until something uses it. */
final class Usage {
    private final List<Usage> inputs = new ArrayList<>();
    private final List<Partial> partials = new ArrayList<>();
    /** That of the table's column which this one is, unchanged. */
    private @Nullable Usage stored;

    private boolean used;

    private record Partial(Usage usage, Supplier<Optional<Glimpse>> glimpse) {}

    static Usage certain() {
        Usage usage = new Usage();
        usage.use();
        return usage;
    }

    static Usage ofTableColumn() {
        Usage usage = new Usage();
        usage.stored = usage;
        return usage;
    }

    /** For an output that is just the name of that column. */
    void passesOn(Usage column) {
        stored = column.stored;
    }

    /** What an expression needs that may only glimpse this column. Whether it does is worked out if it comes to matter. */
    Usage through(Supplier<Optional<Glimpse>> glimpse) {
        if (stored == null) {
            return this;
        }
        Usage partial = new Usage();
        stored.partials.add(new Partial(partial, glimpse));
        return partial;
    }

    /** For a table's column, once every use is known. */
    boolean isRead() {
        return used || partials.stream().anyMatch(partial -> partial.usage().used);
    }

    /** For a table's column, once every use is known: all that is seen of it, or nothing if its value is. */
    List<Glimpse> glimpses() {
        List<Glimpse> glimpses = new ArrayList<>();
        for (Partial partial : used ? List.<Partial>of() : partials) {
            if (partial.usage().used) {
                Optional<Glimpse> glimpse = partial.glimpse().get();
                if (glimpse.isEmpty()) {
                    return List.of();
                }
                glimpses.add(glimpse.get());
            }
        }
        return glimpses;
    }

    void needs(Usage input) {
        if (used) {
            input.use();
        } else {
            inputs.add(input);
        }
    }

    void use() {
        if (!used) {
            used = true;
            inputs.forEach(Usage::use);
        }
    }
}
