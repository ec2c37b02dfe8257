package dev.rekindle.sources.analysis;

import com.google.common.collect.Comparators;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.sql.Choices;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What stands in the way of caching a statement, gathered while its dependencies are followed. */
final class Findings {
    /** {@code real}, {@code double precision}, {@code interval} and {@code jsonb}. */
    private static final Set<Long> LOOSE_TYPES = Set.of(700L, 701L, 1186L, 3802L);

    private Cacheability.@Nullable Bypass bypass;
    private boolean guardsAccess;
    private Residue residue = Residue.NOTHING;
    private boolean readsClock;
    private boolean mayReadToday;
    private boolean leavesChoice;
    private boolean combines;
    private boolean hasLooseValues;

    /** The first reason is the one reported. */
    void bypass(Cacheability.Reason reason, String explanation) {
        if (bypass == null) {
            bypass = new Cacheability.Bypass(reason, explanation);
        }
    }

    Cacheability.@Nullable Bypass bypass() {
        return bypass;
    }

    void noteAccessGuard() {
        guardsAccess = true;
    }

    boolean guardsAccess() {
        return guardsAccess;
    }

    /** The time at which the transaction began is read. Whether that rules out caching depends on how it is used. */
    void noteClock() {
        readsClock = true;
    }

    boolean readsClock() {
        return readsClock;
    }

    /** Text is made into a date, and may turn out to be {@code today}. */
    void noteToday() {
        mayReadToday = true;
    }

    boolean mayReadToday() {
        return mayReadToday;
    }

    /** A view, a policy or a function may have more than one right answer. */
    void noteChoice() {
        leavesChoice = true;
    }

    void noteNames(Set<String> names) {
        combines |= Choices.combine(names);
        hasLooseValues |= Choices.makeFloats(names);
    }

    /** The sum of floats depends on their order, and equal values of the others can be spelt differently. */
    void noteColumnType(long type) {
        hasLooseValues |= type >= BuiltIns.FIRST_USER_OID || LOOSE_TYPES.contains(type);
    }

    boolean leavesChoice() {
        return leavesChoice || (combines && hasLooseValues);
    }

    void note(Residue left) {
        residue = Comparators.max(residue, left);
    }

    Residue residue() {
        return residue;
    }
}
