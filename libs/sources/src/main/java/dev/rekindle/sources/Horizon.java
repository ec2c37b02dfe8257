package dev.rekindle.sources;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A moment on a source's clock, and the transactions that began before it and may yet commit. */
public record Horizon(Instant now, List<Open> open) {
    /** Starts the id of a prepared transaction, which had another id until it was prepared. */
    public static final String PREPARED = "p";

    /** {@code began} is null if the source does not show it. */
    public record Open(String id, @Nullable Instant began) {}

    public static Horizon at(Instant now) {
        return new Horizon(now, List.of());
    }
}
