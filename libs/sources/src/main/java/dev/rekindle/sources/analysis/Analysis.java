package dev.rekindle.sources.analysis;

import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Cacheability;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a statement under given settings, for as long as its check passes.
 *
 * @param bypass why it cannot be cached, if it cannot
 * @param mayLeaveState it may leave something in the session that a rollback does not undo
 */
public record Analysis(
        ResultShape shape,
        Footprint footprint,
        Fingerprints.Check check,
        Cacheability.@Nullable Bypass bypass,
        boolean mayLeaveState) {}
