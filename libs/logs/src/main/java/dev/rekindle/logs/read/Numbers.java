package dev.rekindle.logs.read;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;

/** Reads numbers as logs and spreadsheets write them. */
final class Numbers {
    private static final long MAX = 1_000_000_000_000L;
    private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
    private static final CharMatcher DECIMAL = DIGITS.or(CharMatcher.is('.'));
    private static final CharMatcher GROUPING = CharMatcher.whitespace().or(CharMatcher.anyOf("'\u2019"));
    private static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2}([.,]\\d{3})+");

    private Numbers() {}

    /** The decimal number that starts there, times ten to the power of {@code scale}, or {@link Execution#UNKNOWN}. */
    static long scaled(String text, int from, int scale) {
        long value = 0;
        int at = from;
        for (; at < text.length() && Times.isDigit(text.charAt(at)); at++) {
            value = Math.min(MAX, 10 * value + text.charAt(at) - '0');
        }
        if (at == from) {
            return Execution.UNKNOWN;
        }
        boolean fraction = text.startsWith(".", at);
        for (int place = 1; place <= scale; place++) {
            fraction = fraction && at + place < text.length() && Times.isDigit(text.charAt(at + place));
            value = 10 * value + (fraction ? text.charAt(at + place) - '0' : 0);
        }
        return Math.min(MAX, value);
    }

    /**
     * Likewise for a whole cell, which may have a decimal comma and grouped digits. With a scale of zero it is a count, so
     * 1,234 and 1.234 are thousands. Otherwise 1,234 could be either, and is not read.
     */
    static long ofCell(String cell, int scale) {
        int point = cell.indexOf('.');
        if ((scale > 0 ? DECIMAL : DIGITS).matchesAllOf(cell) && point == cell.lastIndexOf('.') && point != 0) {
            return scaled(cell, 0, scale);
        }
        String text = GROUPING.removeFrom(cell);
        int comma = text.lastIndexOf(',');
        point = text.lastIndexOf('.');
        if ((comma >= 0) != (point >= 0)
                && (comma >= 0 || scale == 0)
                && THOUSANDS.matcher(text).matches()) {
            if (scale > 0 && comma == text.indexOf(',')) {
                return Execution.UNKNOWN;
            }
            text = text.replace(",", "").replace(".", "");
        } else {
            text = comma > point ? text.replace(".", "").replace(',', '.') : text.replace(",", "");
        }
        try {
            double value = Double.parseDouble(text) * Math.pow(10, scale);
            return value >= 0 && value <= MAX ? Math.round(value) : Execution.UNKNOWN;
        } catch (NumberFormatException notANumber) {
            return Execution.UNKNOWN;
        }
    }
}
