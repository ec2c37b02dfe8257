package dev.rekindle.core.tracking;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A weekly window on the wall clock of a zone. One that does not end after it begins runs into the next day.
 *
 * @param days those on which it begins
 * @param from minutes after midnight, included
 * @param to likewise, not included
 */
public record QuietHours(Set<DayOfWeek> days, int from, int to, ZoneId zone) {
    private static final Map<String, String> ZONES = Maps.uniqueIndex(ZoneId.getAvailableZoneIds(), Ascii::toLowerCase);
    private static final int DAY = 24 * 60;
    private static final int MAX_LENGTH = 200;
    private static final Pattern TIMES = Pattern.compile("(\\d{1,2}):([0-5]\\d)-(\\d{1,2}):([0-5]\\d)");
    private static final Splitter WORDS =
            Splitter.on(CharMatcher.whitespace().or(CharMatcher.is(','))).omitEmptyStrings();
    private static final String FORM =
            "must be days, times or both, and then a zone, as in Mon-Fri 20:00-06:00 Europe/Berlin";

    /** Throws {@link IllegalArgumentException} with what is wrong. */
    public static QuietHours parse(String text) {
        checkArgument(text.length() <= MAX_LENGTH, FORM);
        List<String> words = WORDS.splitToList(text.replace('\u2013', '-').replace(" - ", "-"));
        checkArgument(words.size() >= 2, FORM);
        ZoneId zone = zone(words.get(words.size() - 1));
        Matcher times = TIMES.matcher(words.get(words.size() - 2));
        boolean timed = times.matches();
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        words.subList(0, words.size() - (timed ? 2 : 1)).forEach(word -> addDays(word, days));
        int from = timed ? minutes(times.group(1), times.group(2)) : 0;
        int to = timed ? minutes(times.group(3), times.group(4)) : DAY;
        checkArgument(from < DAY && to <= DAY, "has a time past the end of the day");
        checkArgument(from != to, "begins and ends at the same time: leave the times out for whole days");
        return new QuietHours(Set.copyOf(days.isEmpty() ? EnumSet.allOf(DayOfWeek.class) : days), from, to, zone);
    }

    public boolean include(Instant instant) {
        ZonedDateTime local = instant.atZone(zone);
        int minute = local.get(ChronoField.MINUTE_OF_DAY);
        DayOfWeek day = local.getDayOfWeek();
        return (days.contains(day) && minute >= from && (minute < to || to < from))
                || (to < from && minute < to && days.contains(day.minus(1)));
    }

    private static int minutes(String hour, String minute) {
        return Integer.parseInt(hour) * 60 + Integer.parseInt(minute);
    }

    private static void addDays(String word, Set<DayOfWeek> days) {
        int dash = word.indexOf('-');
        DayOfWeek last = day(word.substring(dash + 1));
        for (DayOfWeek day = dash < 0 ? last : day(word.substring(0, dash)); day != last; day = day.plus(1)) {
            days.add(day);
        }
        days.add(last);
    }

    private static DayOfWeek day(String word) {
        return Stream.of(DayOfWeek.values())
                .filter(day -> word.length() >= 3 && day.name().startsWith(Ascii.toUpperCase(word)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "has \"%s\", which is neither a day such as Mon nor times such as 20:00-06:00"
                                .formatted(word)));
    }

    /** In any letter case. */
    public static Optional<ZoneId> zoneNamed(String name) {
        return Optional.ofNullable(ZONES.get(Ascii.toLowerCase(name))).map(ZoneId::of);
    }

    private static ZoneId zone(String word) {
        try {
            return zoneNamed(word).orElseGet(() -> ZoneId.of(word));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "must end with a zone such as UTC or Europe/Berlin, not \"%s\"".formatted(word), e);
        }
    }
}
