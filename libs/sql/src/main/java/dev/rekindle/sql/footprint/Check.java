package dev.rekindle.sql.footprint;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.List;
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

    record Within(Domain domain) implements Check {
        @Override
        public boolean mayPassNull() {
            return domain.nullable();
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
        public @Nullable Domain passing(SqlType type, ConstantValues values) {
            Domain patterns = values.comparedWith(type, Comparison.EQUAL, constant);
            if (patterns == null || patterns.nullable()) {
                return patterns == null ? null : Domain.none(ValueType.TEXT);
            }
            String pattern = requireNonNull(patterns.ranges().get(0).point()).rest();
            StringBuilder prefix = new StringBuilder();
            int at = 0;
            for (; at < pattern.length() && pattern.charAt(at) != '%' && pattern.charAt(at) != '_'; at++) {
                if (pattern.charAt(at) == '\\' && ++at == pattern.length()) {
                    return null;
                }
                prefix.append(pattern.charAt(at));
            }
            String rest = pattern.substring(at);
            Domain matching = Domain.of(
                    ValueType.TEXT,
                    rest.isEmpty() ? Range.of(Value.of(prefix.toString())) : Range.startingWith(prefix.toString()));
            if (truth) {
                return matching;
            }
            return rest.isEmpty() || rest.equals("%") ? matching.complement().withNull(false) : null;
        }
    }
}
