package dev.rekindle.cuboids.star;

import dev.rekindle.core.Labels;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something that a cuboid keeps for each cell, as a whole number of its term's smallest units. */
public record Measure(Kind kind, Term term) {
    public static final Measure ROWS = new Measure(Kind.COUNT, new Term.Constant(BigDecimal.ONE));

    public enum Kind {
        COUNT(0),
        SUM(0),
        MIN(Long.MAX_VALUE),
        MAX(Long.MIN_VALUE);

        /** What it is for no rows. */
        public final long identity;

        Kind(long identity) {
            this.identity = identity;
        }

        /** Throws {@link ArithmeticException} rather than overflow. */
        public long merge(long one, long other) {
            return this == MIN ? Math.min(one, other) : this == MAX ? Math.max(one, other) : Math.addExact(one, other);
        }
    }

    /** It is NULL where this is zero. */
    public Measure count() {
        return term instanceof Term.Constant ? ROWS : new Measure(Kind.COUNT, term);
    }

    /** The axis that gives its scale, if that differs between cells. */
    public Optional<Axis> scaleAxis() {
        return kind == Kind.COUNT || term.scale().isPresent() ? Optional.empty() : Optional.of(new Axis.Scale(term));
    }

    public String sql(Function<Node, String> aliases) {
        return "pg_catalog.%s(%s)".formatted(Labels.of(kind), equals(ROWS) ? "*" : term.sql(aliases));
    }

    /** What one row adds to it, or null for nothing. Throws as {@link Term#valueIn} does. */
    public @Nullable BigDecimal valueIn(JoinedRow row) {
        if (kind != Kind.COUNT) {
            return term.valueIn(row);
        }
        Object value = term instanceof Term.Column column ? row.text(column.attribute()) : term.valueIn(row);
        return value == null ? null : BigDecimal.ONE;
    }
}
