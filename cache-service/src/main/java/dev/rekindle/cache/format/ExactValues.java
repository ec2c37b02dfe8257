package dev.rekindle.cache.format;

import com.google.common.base.Strings;
import java.io.ByteArrayOutputStream;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's text forms as machine values. Each method gives null where that would not be the same value. */
final class ExactValues {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final int FRACTION_DIGITS = 6;

    private static final String DAY = "(\\d{4,7})-(\\d\\d)-(\\d\\d)";
    private static final String CLOCK = "(\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,6}))?";
    private static final Pattern DATE = Pattern.compile(DAY + "(?: BC)?");
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIMESTAMP =
            Pattern.compile(DAY + " " + CLOCK + "(?:([+-])(\\d{2,3})(?::(\\d\\d))?(?::(\\d\\d))?)?(?: BC)?");

    private ExactValues() {}

    /** Days from 1970. Null for the infinities, and under any DateStyle but ISO. */
    static @Nullable Long date(String text) {
        Matcher parts = DATE.matcher(text);
        return parts.matches() ? Long.valueOf(day(parts, text)) : null;
    }

    /** Microseconds from midnight. Null for 24:00:00. */
    static @Nullable Long time(String text) {
        Matcher parts = TIME.matcher(text);
        long micros = parts.matches() ? clock(parts, 1) : MICROS_PER_DAY;
        return micros < MICROS_PER_DAY ? Long.valueOf(micros) : null;
    }

    /** Microseconds from 1970, in UTC if there is an offset. Null as for a date, and past what a long holds. */
    static @Nullable Long timestamp(String text) {
        Matcher parts = TIMESTAMP.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        long offset = seconds(parts, 9) * ("-".equals(parts.group(8)) ? -MICROS_PER_SECOND : MICROS_PER_SECOND);
        try {
            return Math.addExact(Math.multiplyExact(day(parts, text), MICROS_PER_DAY), clock(parts, 4) - offset);
        } catch (ArithmeticException tooLate) {
            return null;
        }
    }

    /** Null where a low {@code extra_float_digits} has rounded a finite value up past the largest. */
    static @Nullable Double float8(String text) {
        double value = Double.parseDouble(text);
        return Double.isInfinite(value) == text.endsWith("Infinity") ? Double.valueOf(value) : null;
    }

    static @Nullable Float float4(String text) {
        float value = Float.parseFloat(text);
        return Float.isInfinite(value) == text.endsWith("Infinity") ? Float.valueOf(value) : null;
    }

    /** Under either {@code bytea_output}. */
    static byte[] bytea(String text) {
        if (text.startsWith("\\x")) {
            return HexFormat.of().parseHex(text, 2, text.length());
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int at = 0;
        while (at < text.length()) {
            boolean escaped = text.charAt(at) == '\\';
            boolean octal = escaped && text.charAt(at + 1) != '\\';
            bytes.write(octal ? Integer.parseInt(text, at + 1, at + 4, 8) : text.charAt(at));
            at += octal ? 4 : escaped ? 2 : 1;
        }
        return bytes.toByteArray();
    }

    private static long day(Matcher parts, String text) {
        int year = number(parts, 1);
        return LocalDate.of(text.endsWith(" BC") ? 1 - year : year, number(parts, 2), number(parts, 3))
                .toEpochDay();
    }

    private static long clock(Matcher parts, int first) {
        String fraction = Strings.padEnd(Strings.nullToEmpty(parts.group(first + 3)), FRACTION_DIGITS, '0');
        return seconds(parts, first) * MICROS_PER_SECOND + Integer.parseInt(fraction);
    }

    private static long seconds(Matcher parts, int first) {
        return number(parts, first) * 3600L + number(parts, first + 1) * 60L + number(parts, first + 2);
    }

    private static int number(Matcher parts, int group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
