package dev.rekindle.core.tracking;

import com.google.common.base.Preconditions;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A time on the wall clock of a zone, on some days of the week. */
public record WallTime(Set<DayOfWeek> days, LocalTime time, ZoneId zone) {
    private static final Pattern TIME = Pattern.compile("(?<!\\S)([01]?\\d|2[0-3]):[0-5]\\d(?=\\s)");

    /** Throws {@link IllegalArgumentException} with what is wrong. */
    public static WallTime parse(String text) {
        Matcher time = TIME.matcher(text);
        Preconditions.checkArgument(
                time.find(), "must be any days, a time and a zone, as in Mon-Fri 07:30 Europe/Berlin");
        QuietHours rest = QuietHours.parse(time.replaceFirst("$0-24:00"));
        return new WallTime(rest.days(), LocalTime.MIDNIGHT.plusMinutes(rest.from()), rest.zone());
    }

    /** A time that summer time skips comes an hour later, and one that it repeats comes once. */
    public Instant nextAfter(Instant moment) {
        for (LocalDate day = LocalDate.ofInstant(moment, zone); ; day = day.plusDays(1)) {
            Instant next = ZonedDateTime.of(day, time, zone).toInstant();
            if (days.contains(day.getDayOfWeek()) && next.isAfter(moment)) {
                return next;
            }
        }
    }
}
