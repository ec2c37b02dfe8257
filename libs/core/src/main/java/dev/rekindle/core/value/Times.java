package dev.rekindle.core.value;

import com.google.common.base.Strings;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/** Dates and times as microseconds from 1970, on the proleptic Gregorian calendar that PostgreSQL uses too. */
public final class Times {
    public static final long MICROS_PER_SECOND = 1_000_000;

    /** Later years would overflow the scale. */
    private static final int LAST_YEAR = 290_000;

    private final String text;
    private int at;

    private Times(String text) {
        this.text = text;
    }

    public static Value valueOf(LocalDateTime time) {
        return Value.of(time.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND + time.get(ChronoField.MICRO_OF_SECOND));
    }

    /** For a finite value. An instant comes out in UTC. */
    public static LocalDateTime timeOf(Value value) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(value.whole(), MICROS_PER_SECOND),
                (int) Math.floorMod(value.whole(), MICROS_PER_SECOND) * 1_000,
                ZoneOffset.UTC);
    }

    static @Nullable Value parse(String text, boolean zoned) {
        if (text.endsWith("infinity")) {
            return text.startsWith("-") ? Value.MINUS_INFINITY : Value.INFINITY;
        }
        try {
            return new Times(text).read(zoned);
        } catch (DateTimeException notIsoStyle) {
            return null;
        }
    }

    static String format(Value value, boolean zoned) {
        if (!value.finite()) {
            return value.whole() < 0 ? "-infinity" : "infinity";
        }
        LocalDateTime time = timeOf(value);
        boolean beforeChrist = time.getYear() < 1;
        int year = beforeChrist ? 1 - time.getYear() : time.getYear();
        String date = padded(year, 4) + "-" + padded(time.getMonthValue(), 2) + "-" + padded(time.getDayOfMonth(), 2);
        String clock = zoned || !time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time)
                : "";
        return date + clock + (zoned ? "+00" : "") + (beforeChrist ? " BC" : "");
    }

    private static String padded(int number, int width) {
        return Strings.padStart(Integer.toString(number), width, '0');
    }

    private @Nullable Value read(boolean zoned) {
        boolean beforeChrist = text.endsWith(" BC");
        int end = text.length() - (beforeChrist ? 3 : 0);
        int year = digits(4, 7);
        int month = skip('-') ? digits(2, 2) : 0;
        int day = skip('-') ? digits(2, 2) : 0;
        long seconds = LocalDate.of(beforeChrist ? 1 - year : year, month, day).toEpochDay() * 86_400;
        long micros = 0;
        if (at < end && (skip(' ') || skip('T'))) {
            seconds += clockSeconds();
            micros = skip('.') ? fractionMicros() : 0;
        }
        int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
        if (sign != 0) {
            seconds -= sign * clockSeconds();
        }
        return at == end && zoned == (sign != 0) && year <= LAST_YEAR
                ? Value.of(seconds * MICROS_PER_SECOND + micros)
                : null;
    }

    private long clockSeconds() {
        long seconds = digits(2, 3) * 3_600L;
        seconds += skip(':') ? digits(2, 2) * 60L : 0;
        return seconds + (skip(':') ? digits(2, 2) : 0);
    }

    private long fractionMicros() {
        int start = at;
        long micros = digits(1, 6);
        for (int place = at - start; place < 6; place++) {
            micros *= 10;
        }
        return micros;
    }

    private int digits(int fewest, int most) {
        int start = at;
        int number = 0;
        while (at < text.length() && at - start < most && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            number = number * 10 + text.charAt(at++) - '0';
        }
        if (at - start < fewest) {
            throw new DateTimeException("too few digits");
        }
        return number;
    }

    private boolean skip(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }
}
