package dev.rekindle.catalog.kinds;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import dev.rekindle.catalog.document.Scalars;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of a flow's parameter: a constant, or a time that each load works out.
 *
 * @param text of a constant, or of a fixed time
 * @param shift from now or from today
 * @param sinceLastUpdate the rest is only the default, and the saved mark takes its place
 */
public record Argument(Base base, String text, Duration shift, boolean sinceLastUpdate) {
    private static final Pattern SINCE = Pattern.compile("(?is)sinceLastUpdate\\s*\\((.*)\\)");
    private static final Pattern CLOCK = Pattern.compile("(?is)(now|today)\\s*\\(\\s*\\)(?:\\s*([+-])(.*))?");
    private static final Pattern CALL = Pattern.compile("(?s)\\w+\\s*\\(.*");
    private static final Pattern QUOTED = Pattern.compile("(?s)'(.*)'|\"(.*)\"");
    private static final String FORMS =
            "Write now(), today(), either with a shift as in now() - 7d, sinceLastUpdate(default), or a constant."
                    + " Put a constant that looks like a call in single quotes.";

    public enum Base {
        CONSTANT,
        FIXED_TIME,
        NOW,
        TODAY
    }

    /** Throws {@link IllegalArgumentException} with a sentence for the user. */
    public static Argument parse(String given) {
        Matcher since = SINCE.matcher(given.strip());
        if (!since.matches()) {
            return plain(given);
        }
        Argument fallback = plain(since.group(1).strip());
        if (fallback.isTime()) {
            return new Argument(fallback.base, "", fallback.shift, true);
        }
        Argument fixed = new Argument(Base.FIXED_TIME, fallback.text, Duration.ZERO, true);
        try {
            fixed.moment(Instant.EPOCH, ZoneOffset.UTC);
            return fixed;
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "The default of sinceLastUpdate is a time, such as 2020-01-31, 2020-01-31T12:00:00Z or now() - 30d.");
        }
    }

    public boolean isTime() {
        return base != Base.CONSTANT;
    }

    /** Whether it is given to the source as a date, and not as a moment. */
    public boolean isDate() {
        return base == Base.TODAY && !sinceLastUpdate;
    }

    /** For a time. Whole days are counted on the zone's calendar. */
    public ZonedDateTime moment(Instant now, ZoneId zone) {
        if (base == Base.FIXED_TIME) {
            String iso = text.replace(' ', 'T') + (text.contains(":") ? "" : "T00:00");
            return iso.matches(".*T.*[Z+-].*")
                    ? OffsetDateTime.parse(iso).atZoneSameInstant(zone)
                    : LocalDateTime.parse(iso).atZone(zone);
        }
        return base == Base.TODAY
                ? LocalDate.ofInstant(now, zone).plusDays(shift.toDays()).atStartOfDay(zone)
                : now.plus(shift).atZone(zone);
    }

    private static Argument plain(String given) {
        Matcher clock = CLOCK.matcher(given.strip());
        if (!clock.matches()) {
            Preconditions.checkArgument(!CALL.matcher(given.strip()).matches(), FORMS);
            return new Argument(
                    Base.CONSTANT,
                    QUOTED.matcher(given).matches() ? given.substring(1, given.length() - 1) : given,
                    Duration.ZERO,
                    false);
        }
        Duration shift =
                clock.group(2) == null ? Duration.ZERO : shiftOf(clock.group(3).strip());
        Base base = Base.valueOf(Ascii.toUpperCase(clock.group(1)));
        Preconditions.checkArgument(
                base == Base.NOW || shift.equals(Duration.ofDays(shift.toDays())), "Shift today() by whole days.");
        return new Argument(base, "", "-".equals(clock.group(2)) ? shift.negated() : shift, false);
    }

    private static Duration shiftOf(String text) {
        try {
            return Scalars.duration(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("A shift is a duration such as 15m, 12h or 7d.", e);
        }
    }
}
