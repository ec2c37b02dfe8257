package dev.rekindle.core.query;

import dev.rekindle.core.footprint.Footprint;
import java.util.List;

/**
 * Marks SQL that came out of screening. It is safe to run, and its result safe to serve, only while the source's
 * definitions are those that screening saw, so they are part of its key and of its footprint.
 *
 * @param ruled rules were written into it, so its errors may quote rows that the caller must not see
 */
public record Clearance(List<Footprint.Definition> assumptions, boolean ruled) {
    public Clearance {
        assumptions = List.copyOf(assumptions);
    }
}
