package dev.rekindle.core.query;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.footprint.Footprint;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Marks SQL that came out of screening. It is safe to run, and its result safe to serve, only while the source's
 * definitions are those that screening saw, so they are part of its key and of its footprint.
 *
 * @param context the role and the schemas that its names were looked up under
 * @param ruled rules were written into it
 */
public record Clearance(String context, List<Footprint.Definition> assumptions, boolean ruled) {
    /** The SQLSTATE with which a query fails when its assumptions no longer hold. */
    public static final String OUTDATED = "40001";

    /** Their messages quote no values. */
    private static final Set<String> PLAIN_ERRORS = Set.of("22012", "21000");

    private static final Set<ErrorCode> OWN_ERRORS = Set.of(ErrorCode.RESULT_TOO_LARGE, ErrorCode.OVERLOADED);

    public Clearance {
        assumptions = List.copyOf(assumptions);
    }

    /** A row that has gone from under a rule must not be served as merely out of date. */
    public Footprint widen(Footprint footprint) {
        return new Footprint(
                footprint.reads(),
                Stream.concat(footprint.definitions().stream(), assumptions.stream())
                        .distinct()
                        .toList(),
                ruled || footprint.guardsAccess(),
                footprint.expiresAt());
    }

    /** What the caller may hear of an error from the running query, since a filter or a mask can fail on a hidden value. */
    public RekindleException redact(RekindleException failure) {
        return ruled && !OWN_ERRORS.contains(failure.code()) && !PLAIN_ERRORS.contains(failure.sqlState())
                ? new RekindleException(
                        failure.code(),
                        failure.sqlState(),
                        "The source failed with SQLSTATE %s. Its message is withheld, since it could quote what rules hide."
                                .formatted(failure.sqlState()),
                        null)
                : failure;
    }
}
