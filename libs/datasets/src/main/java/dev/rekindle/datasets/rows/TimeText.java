package dev.rekindle.datasets.rows;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.rekindle.core.value.Times;
import dev.rekindle.datasets.rows.Reading.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times, to the microsecond.
 *
 * @param order of a day and a month that come before their year, if it is known
 * @param seen a value has shown the order, so one that has the other casts doubt on all
 */
record TimeText(
        @Nullable DateOrder order, boolean seen, @Nullable ZoneId zone) {
    private static final int LONGEST = 64;
    private static final String REST = "(?:(?:T|,? +)(?<rest>.+))?";
    private static final Pattern YEAR_FIRST =
            Pattern.compile("(?<year>\\d{4})([-/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)" + REST);
    private static final Pattern PACKED = Pattern.compile("(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)" + REST);
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(?<year>\\d{4})" + REST);
    private static final Pattern DAY_THEN_NAME =
            Pattern.compile("(?<day>\\d\\d?)[- ](?<month>[A-Za-z]{3,9})[- ](?<year>\\d{4})" + REST);
    private static final Pattern NAME_THEN_DAY =
            Pattern.compile("(?<month>[A-Za-z]{3,9}) (?<day>\\d\\d?),? (?<year>\\d{4})" + REST);
    private static final Pattern CLOCK = Pattern.compile(
            "(?i)(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d+))?)?(?:[ \\u202f]?([AP])M)? ?(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d){0,2})?");

    private record Moment(LocalDateTime local, @Nullable ZoneOffset offset) {}

    /** Whether the text is a date whose reading depends on the order. */
    static boolean needsOrder(String text) {
        return text.length() <= LONGEST && YEAR_LAST.matcher(text.strip()).matches();
    }

    /** The only order in which the text is a date, if there is just one. */
    static @Nullable DateOrder evidenceIn(String text) {
        Matcher parts = YEAR_LAST.matcher(text.strip());
        return parts.matches() ? evidenceIn(parts) : null;
    }

    /** In days from 1970. */
    long date(char[] text, int from, int to) {
        if (to - from == 10 && text[from + 4] == '-' && text[from + 7] == '-') {
            int year = digits(text, from, 4);
            int month = digits(text, from + 5, 2);
            int day = digits(text, from + 8, 2);
            if (year > 0
                    && month >= 1
                    && month <= 12
                    && day >= 1
                    && day <= Month.of(month).length(Year.isLeap(year))) {
                return LocalDate.of(year, month, day).toEpochDay();
            }
        }
        Moment moment = read(new String(text, from, to - from));
        if (moment.offset() != null || !moment.local().toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new BadValueException("has a time or an offset, which a date would lose.");
        }
        return moment.local().toLocalDate().toEpochDay();
    }

    /** In microseconds from midnight. */
    long time(String text) {
        return withoutOffset(at(LocalDate.EPOCH, text));
    }

    /** In microseconds from 1970. */
    long timestamp(String text) {
        return withoutOffset(read(text));
    }

    /** In microseconds from 1970. */
    long instant(String text) {
        Moment moment = read(text);
        ZoneOffset offset = moment.offset();
        if (offset == null) {
            if (zone == null) {
                throw BadValueException.doubt("has no offset from UTC. Set the option \"zone\", such as Europe/Oslo.");
            }
            List<ZoneOffset> offsets = zone.getRules().getValidOffsets(moment.local());
            if (offsets.size() != 1) {
                throw new BadValueException("%s in %s, as the clocks change. Give it an offset."
                        .formatted(offsets.isEmpty() ? "does not exist" : "comes twice", zone));
            }
            offset = offsets.get(0);
        }
        return Times.valueOf(moment.local()).whole() - offset.getTotalSeconds() * Times.MICROS_PER_SECOND;
    }

    private static long withoutOffset(Moment moment) {
        if (moment.offset() != null) {
            throw new BadValueException("has an offset from UTC, which only a timestamptz column can take.");
        }
        return Times.valueOf(moment.local()).whole();
    }

    private Moment read(String text) {
        if (text.length() <= LONGEST) {
            for (Pattern form : List.of(YEAR_FIRST, PACKED, DAY_THEN_NAME, NAME_THEN_DAY)) {
                Matcher parts = form.matcher(text);
                if (parts.matches()) {
                    return on(parts, month(parts.group("month")), Integer.parseInt(parts.group("day")));
                }
            }
            Matcher parts = YEAR_LAST.matcher(text);
            if (parts.matches()) {
                int first = Integer.parseInt(parts.group(1));
                int second = Integer.parseInt(parts.group(3));
                return first == second || orderOf(parts) == DateOrder.DMY
                        ? on(parts, second, first)
                        : on(parts, first, second);
            }
        }
        throw new BadValueException("is not a date such as 2030-01-31, with a year of four digits.");
    }

    private DateOrder orderOf(Matcher parts) {
        DateOrder shown = evidenceIn(parts);
        if (seen && shown != null && shown != order) {
            throw BadValueException.doubt("has its day and month in another order than an earlier date.");
        }
        DateOrder used = order == null ? shown : order;
        if (used == null) {
            throw BadValueException.doubt(
                    "may have its day or its month first, and no other date shows which. Set the option \"dates\" to dmy or mdy.");
        }
        return used;
    }

    /** Wherever dots are used, the day comes first. */
    private static @Nullable DateOrder evidenceIn(Matcher parts) {
        if (Integer.parseInt(parts.group(3)) > 12) {
            return DateOrder.MDY;
        }
        return Integer.parseInt(parts.group(1)) > 12 || parts.group(2).equals(".") ? DateOrder.DMY : null;
    }

    private static Moment on(Matcher parts, int month, int day) {
        LocalDate date;
        try {
            date = LocalDate.of(Integer.parseInt(parts.group("year")), month, day);
        } catch (DateTimeException e) {
            throw noSuchDay();
        }
        if (date.getYear() == 0) {
            throw noSuchDay();
        }
        return parts.group("rest") == null ? new Moment(date.atStartOfDay(), null) : at(date, parts.group("rest"));
    }

    private static Moment at(LocalDate date, String text) {
        Matcher parts = CLOCK.matcher(text);
        if (!parts.matches()) {
            throw noSuchTime();
        }
        String fraction = CharMatcher.is('0').trimTrailingFrom(Strings.nullToEmpty(parts.group(4)));
        if (fraction.length() > 6) {
            throw new BadValueException("is finer than a microsecond.");
        }
        int hour = Integer.parseInt(parts.group(1));
        if (parts.group(5) != null) {
            if (hour < 1 || hour > 12) {
                throw noSuchTime();
            }
            hour = hour % 12 + (Ascii.equalsIgnoreCase(parts.group(5), "P") ? 12 : 0);
        }
        String offset = parts.group(6);
        try {
            return new Moment(
                    date.atTime(
                            hour,
                            Integer.parseInt(parts.group(2)),
                            parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)),
                            Integer.parseInt(Strings.padEnd(fraction, 9, '0'))),
                    offset == null
                            ? null
                            : Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset));
        } catch (DateTimeException e) {
            throw noSuchTime();
        }
    }

    /** Zero if it is neither a number nor the start of an English name. */
    private static int month(String text) {
        return Character.isDigit(text.charAt(0))
                ? Integer.parseInt(text)
                : Stream.of(Month.values())
                        .filter(month -> month.name().startsWith(Ascii.toUpperCase(text)))
                        .mapToInt(Month::getValue)
                        .findFirst()
                        .orElse(0);
    }

    /** Negative if any is not a digit. */
    private static int digits(char[] text, int from, int count) {
        int number = 0;
        for (int at = from; at < from + count; at++) {
            if (text[at] < '0' || text[at] > '9') {
                return -1;
            }
            number = number * 10 + (text[at] - '0');
        }
        return number;
    }

    private static BadValueException noSuchDay() {
        return new BadValueException("is not a day of the calendar.");
    }

    private static BadValueException noSuchTime() {
        return new BadValueException("has no time such as 23:59, 23:59:59.5 or 23:59:59+01:00.");
    }
}
