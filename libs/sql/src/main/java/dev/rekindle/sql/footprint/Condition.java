package dev.rekindle.sql.footprint;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/**
 * Something that is true at least whenever the SQL that it came from is. It has no negation, so putting {@link #always}
 * in place of any part keeps that promise.
 */
sealed interface Condition {
    record All(List<Condition> parts) implements Condition {}

    record Any(List<Condition> parts) implements Condition {}

    record Test(Term term, Check check) implements Condition {}

    record Equal(Term left, Term right) implements Condition {}

    /** A condition with no column in it, such as {@code $1 is null}. */
    record Holds(Constant constant, boolean truth) implements Condition {}

    static Condition always() {
        return new All(List.of());
    }

    static Condition never() {
        return new Any(List.of());
    }

    static Condition all(Condition... parts) {
        return all(List.of(parts));
    }

    static Condition all(List<Condition> parts) {
        List<Condition> flat = new ArrayList<>();
        parts.forEach(part -> flat.addAll(part instanceof All all ? all.parts() : List.of(part)));
        return flat.contains(never()) ? never() : flat.size() == 1 ? flat.get(0) : new All(flat);
    }

    static Condition any(List<Condition> parts) {
        List<Condition> flat = new ArrayList<>();
        parts.forEach(part -> flat.addAll(part instanceof Any any ? any.parts() : List.of(part)));
        return flat.contains(always()) ? always() : flat.size() == 1 ? flat.get(0) : new Any(flat);
    }

    /** What is left when nothing may be said of these variables. */
    default Condition forgetting(IntPredicate variables) {
        return mapLeaves(leaf -> leaf.mentions(variables) ? always() : leaf);
    }

    /** Whether it is certain to fail when these variables are all NULL. */
    default boolean rejectsNulls(IntPredicate variables) {
        return mapLeaves(leaf -> leaf.mentions(variables)
                                && !(leaf instanceof Test test && test.check().mayPassNull())
                        ? never()
                        : always())
                .equals(never());
    }

    default Condition substituting(UnaryOperator<Term> terms) {
        return mapLeaves(leaf -> {
            if (leaf instanceof Test test) {
                return new Test(terms.apply(test.term()), test.check());
            }
            return leaf instanceof Equal equal
                    ? new Equal(terms.apply(equal.left()), terms.apply(equal.right()))
                    : leaf;
        });
    }

    private boolean mentions(IntPredicate variables) {
        if (this instanceof Equal equal) {
            return variables.test(equal.left().variable())
                    || variables.test(equal.right().variable());
        }
        return this instanceof Test test && variables.test(test.term().variable());
    }

    private Condition mapLeaves(UnaryOperator<Condition> change) {
        if (this instanceof All all) {
            return all(all.parts().stream().map(part -> part.mapLeaves(change)).toList());
        }
        if (this instanceof Any any) {
            return any(any.parts().stream().map(part -> part.mapLeaves(change)).toList());
        }
        return change.apply(this);
    }
}
