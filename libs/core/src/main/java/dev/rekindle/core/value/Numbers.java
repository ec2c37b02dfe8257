package dev.rekindle.core.value;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A number is its floor, then the digits of what is left over without trailing zeros: -1.25 is (-2, "75"). */
final class Numbers {
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9').precomputed();
    private static final CharMatcher ZERO = CharMatcher.is('0');

    private Numbers() {}

    static @Nullable Value parse(String text) {
        int point = text.indexOf('.');
        Long whole = Longs.tryParse(point < 0 ? text : text.substring(0, point));
        if (whole == null) {
            return switch (text) {
                case "NaN" -> Value.NAN;
                case "Infinity" -> Value.INFINITY;
                case "-Infinity" -> Value.MINUS_INFINITY;
                default -> null;
            };
        }
        String fraction = point < 0 ? "" : ZERO.trimTrailingFrom(text.substring(point + 1));
        if (whole == Long.MIN_VALUE || !DIGIT.matchesAllOf(fraction)) {
            return null;
        }
        return fraction.isEmpty() || text.charAt(0) != '-'
                ? new Value(whole, fraction)
                : new Value(whole - 1, oneMinus(fraction));
    }

    static String format(Value value) {
        if (!value.finite()) {
            return value.equals(Value.MINUS_INFINITY) ? "-Infinity" : value.rest();
        }
        return BigDecimal.valueOf(value.whole())
                .add(new BigDecimal("0." + value.rest()))
                .toPlainString();
    }

    private static String oneMinus(String fraction) {
        char[] digits = fraction.toCharArray();
        for (int i = 0; i < digits.length; i++) {
            digits[i] = (char) ('9' - digits[i] + '0');
        }
        digits[digits.length - 1]++;
        return new String(digits);
    }
}
