package dev.rekindle.core.coherence;

import java.util.UUID;

/** Names one run of a query, and so its ticket and its result. Never reused. */
public record FillToken(String id) {
    public static FillToken next() {
        return new FillToken(UUID.randomUUID().toString());
    }

    @Override
    public String toString() {
        return id;
    }
}
