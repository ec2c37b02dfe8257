package dev.rekindle.core.coherence;

import java.util.UUID;

/** Names one run of a query, and so its ticket and its result. Never reused. */
public record FillToken(String id) {
    public static FillToken next() {
        return new FillToken(UUID.randomUUID().toString());
    }

    /** One that can be told to belong to this source's identity. */
    public static FillToken nextIn(String identity) {
        return new FillToken(identity + UUID.randomUUID());
    }

    public boolean isIn(String identity) {
        return id.startsWith(identity);
    }

    @Override
    public String toString() {
        return id;
    }
}
