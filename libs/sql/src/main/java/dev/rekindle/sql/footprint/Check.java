package dev.rekindle.sql.footprint;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link Condition.Test} asks of its term. */
sealed interface Check {
    boolean mayPassNull();

    /**
     * At least the values of this type that pass, or null if that cannot be said. Where a date meets a
     * {@code timestamptz} the domain is on the constant's scale.
     */
    @Nullable
    Domain passing(SqlType type, ConstantValues values);

    /** Whether {@link #passing} holds no other values, and all the rest but NULL give one and the same outcome. */
    boolean isExact();

    /** Text that every value which passes contains, beyond what {@link #passing} says. */
    default List<Piece> pieces(SqlType type, ConstantValues values) {
        return List.of();
    }

    record Piece(String text, boolean anyCase) {}

    record Within(Domain domain) implements Check {
        @Override
        public boolean mayPassNull() {
            return domain.nullable();
        }

        @Override
        public boolean isExact() {
            return true;
        }

        @Override
        public Domain passing(SqlType type, ConstantValues values) {
            return domain;
        }
    }

    /** True against any of the constant's elements, or against all of them. */
    record Compared(Comparison comparison, boolean all, Constant constant) implements Check {
        /** Anything compares true with all of an empty array. */
        @Override
        public boolean mayPassNull() {
            return all && constant.mayBeEmpty();
        }

        /** With a NULL among the elements, ALL is false for some values that fail and NULL for others. */
        @Override
        public boolean isExact() {
            return !all;
        }

        @Override
        public @Nullable Domain passing(SqlType type, ConstantValues values) {
            Domain elements = values.comparedWith(type, comparison, constant);
            if (elements == null) {
                return null;
            }
            Comparison each = all ? comparison.negated() : comparison;
            List<Range> ranges = elements.ranges().stream()
                    .flatMap(element -> each.against(requireNonNull(element.point())).stream())
                    .toList();
            Domain any = new Domain(elements.type(), ranges, false);
            if (!all) {
                return any;
            }
            return elements.nullable()
                    ? Domain.none(elements.type())
                    : any.complement().withNull(ranges.isEmpty());
        }
    }

    /** IS NOT DISTINCT FROM, or IS DISTINCT FROM. */
    record Same(boolean truth, Constant constant) implements Check {
        @Override
        public boolean isExact() {
            return true;
        }

        @Override
        public boolean mayPassNull() {
            return true;
        }

        @Override
        public @Nullable Domain passing(SqlType type, ConstantValues values) {
            Domain same = values.comparedWith(type, Comparison.EQUAL, constant);
            return same == null || truth ? same : same.complement();
        }
    }

    record Like(boolean truth, Constant constant) implements Check {
        @Override
        public boolean mayPassNull() {
            return false;
        }

        @Override
        public boolean isExact() {
            return false;
        }

        @Override
        public @Nullable Domain passing(SqlType type, ConstantValues values) {
            Domain patterns = values.comparedWith(type, Comparison.EQUAL, constant);
            if (patterns != null && patterns.nullable()) {
                return Domain.none(ValueType.TEXT);
            }
            LikePattern pattern = pattern(type, values);
            if (pattern == null) {
                return null;
            }
            Domain matching = Domain.of(
                    ValueType.TEXT,
                    pattern.wildcards().isEmpty()
                            ? Range.of(Value.of(pattern.prefix()))
                            : Range.startingWith(pattern.prefix()));
            if (truth) {
                return matching;
            }
            return pattern.isPrefixOnly() ? matching.complement().withNull(false) : null;
        }

        @Override
        public List<Piece> pieces(SqlType type, ConstantValues values) {
            LikePattern pattern = truth ? pattern(type, values) : null;
            return pattern == null
                    ? List.of()
                    : pattern.pieces().stream()
                            .skip(1)
                            .map(piece -> new Piece(piece, false))
                            .toList();
        }

        private @Nullable LikePattern pattern(SqlType type, ConstantValues values) {
            String text = values.textComparedWith(type, constant);
            return text == null ? null : LikePattern.of(text);
        }
    }

    /**
     * ILIKE, or LIKE or equality after {@code lower} or {@code upper}. In any locale, an ASCII letter folds to itself, to its
     * other case or to one that is not ASCII, so only the constant's ASCII is relied on.
     */
    record Caseless(boolean isPattern, Constant constant) implements Check {
        private static final Splitter ASCII_RUNS =
                Splitter.on(CharMatcher.ascii().negate());

        @Override
        public boolean mayPassNull() {
            return false;
        }

        @Override
        public boolean isExact() {
            return false;
        }

        @Override
        public Domain passing(SqlType type, ConstantValues values) {
            return Domain.notNull(ValueType.TEXT);
        }

        @Override
        public List<Piece> pieces(SqlType type, ConstantValues values) {
            String text = values.textComparedWith(type, constant);
            LikePattern pattern = text != null && isPattern ? LikePattern.of(text) : null;
            Stream<String> pieces =
                    pattern != null ? pattern.pieces().stream() : Stream.ofNullable(isPattern ? null : text);
            return pieces.flatMap(ASCII_RUNS::splitToStream)
                    .map(piece -> new Piece(piece, true))
                    .toList();
        }
    }
}
