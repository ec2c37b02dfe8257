package dev.rekindle.sources.analysis;

import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Cacheability;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a statement under given settings, for as long as its check passes.
 *
 * @param footprint its whole tables
 * @param bypass why it cannot be cached, if it cannot
 */
public record Analysis(
        ResultShape shape,
        List<Integer> parameterTypes,
        Footprint footprint,
        Narrowing narrowing,
        Coverage coverage,
        DefinitionsCheck check,
        Cacheability.@Nullable Bypass bypass,
        Residue residue,
        boolean definitionsLeaveChoice) {
    /** For a statement that differs only in its literals, which can change these types and nothing else. */
    public Analysis withTypes(ResultShape otherShape, List<Integer> otherParameterTypes) {
        return new Analysis(
                otherShape,
                otherParameterTypes,
                footprint,
                narrowing,
                coverage,
                check,
                bypass,
                residue,
                definitionsLeaveChoice);
    }
}
