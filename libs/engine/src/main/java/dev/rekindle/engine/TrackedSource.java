package dev.rekindle.engine;

import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.query.Source;
import java.time.Duration;

/** A source, with this node's ledger for it. */
public record TrackedSource(
        String name, Source source, Ledger ledger, Duration stalenessBound, Duration sampleInterval) {}
