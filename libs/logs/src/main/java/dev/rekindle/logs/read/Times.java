package dev.rekindle.logs.read;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times in logs, as seconds from 1970. */
final class Times {
    /** Each offset in minutes, and the abbreviations that can mean nothing else. */
    private static final Map<String, Integer> ABBREVIATIONS = abbreviations("""
            0 Z UTC GMT WET,60 BST CET WAT WEST MET,120 CEST EET CAT SAST MEST,180 EEST MSK EAT IDT,300 PKT,420 WIB,
            480 AWST HKT SGT WITA,540 JST KST WIT,570 ACST,600 AEST,630 ACDT,660 AEDT,720 NZST,780 NZDT,-150 NDT,-180 ADT,
            -210 NST,-240 AST EDT,-300 EST CDT,-360 MDT,-420 MST PDT,-480 PST AKDT,-540 AKST,-600 HST""");

    private static final Pattern OFFSET = Pattern.compile("(?:UTC|GMT)?([+-]\\d\\d(:?\\d\\d)?)");
    private static final Pattern DAY_FIRST = Pattern.compile("(\\d\\d?)\\.(\\d\\d?)\\.(\\d{4})(.*)");
    private static final Pattern EPOCH = Pattern.compile("(\\d{10})(\\d{3}|\\.\\d+)?");

    private final @Nullable ZoneId given;
    private String lastName = "UTC";
    private ZoneId lastZone = ZoneOffset.UTC;
    private int at;

    Times(@Nullable ZoneId given) {
        this.given = given;
        if (given != null) {
            lastName = "";
            lastZone = given;
        }
    }

    /** Takes a year, month and day, and then perhaps a time and a zone. Gives {@link Execution#UNKNOWN} for anything else. */
    long parse(String text, int from) throws IOException {
        at = from;
        int year = number(text, "");
        int month = number(text, "-/");
        int day = number(text, "-/");
        int hour = Math.max(0, number(text, " T"));
        int minute = Math.max(0, number(text, ":"));
        int second = Math.max(0, number(text, ":"));
        number(text, ".");
        try {
            return year < 1970 || year > 2100
                    ? Execution.UNKNOWN
                    : LocalDateTime.of(year, month, day, hour, minute, second)
                            .atZone(zone(text))
                            .toEpochSecond();
        } catch (DateTimeException impossible) {
            return Execution.UNKNOWN;
        }
    }

    /** Also takes 31.01.2030, and seconds or milliseconds from 1970. */
    long parseCell(String text) throws IOException {
        long second = parse(text, 0);
        if (second != Execution.UNKNOWN) {
            return second;
        }
        var epoch = EPOCH.matcher(text);
        return epoch.matches()
                ? Long.parseLong(epoch.group(1))
                : parse(DAY_FIRST.matcher(text).replaceFirst("$3-$2-$1$4"), 0);
    }

    /** Passes one of the marks, if any are given, and the digits after it. Gives -1 if those are not there. */
    private int number(String text, String marks) {
        int start = marks.isEmpty() ? at : at + 1;
        if (start >= text.length()
                || (start > at && marks.indexOf(text.charAt(at)) < 0)
                || !isDigit(text.charAt(start))) {
            return -1;
        }
        int value = 0;
        for (at = start; at < text.length() && isDigit(text.charAt(at)); at++) {
            value = Math.min(100_000, 10 * value + text.charAt(at) - '0');
        }
        return value;
    }

    private ZoneId zone(String text) throws IOException {
        int start = text.startsWith(" ", at) ? at + 1 : at;
        int end = start;
        while (end < text.length() && Ascii.isUpperCase(text.charAt(end))) {
            end++;
        }
        if (end + 1 < text.length() && "+-".indexOf(text.charAt(end)) >= 0 && isDigit(text.charAt(end + 1))) {
            end = Math.min(text.length(), end + 3);
            int minutes = text.startsWith(":", end) ? end + 1 : end;
            // A prefix may go on with a colon and an address.
            boolean more = minutes + 2 <= text.length()
                    && List.of("00", "30", "45").contains(text.substring(minutes, minutes + 2));
            end = more ? minutes + 2 : end;
        }
        if (end - start != lastName.length() || !text.startsWith(lastName, start)) {
            lastName = text.substring(start, end);
            lastZone = zoneNamed(lastName);
        }
        return lastZone;
    }

    private ZoneId zoneNamed(String name) throws IOException {
        var offset = OFFSET.matcher(name);
        if (offset.matches()) {
            return ZoneOffset.of(offset.group(1));
        }
        if (name.equals("AM") || name.equals("PM")) {
            throw new IOException("Its times have AM and PM. Save them as 2030-01-31 14:00:00.");
        }
        Integer minutes = ABBREVIATIONS.get(name);
        if (minutes != null && (given == null || minutes == 0)) {
            return ZoneOffset.ofTotalSeconds(60 * minutes);
        }
        if (given == null && !name.isEmpty()) {
            throw new IOException(
                    "Its times are in \"%s\", which is not one known zone. Name it, as in --zone Asia/Kolkata."
                            .formatted(Ascii.truncate(name, 20, "...")));
        }
        return given == null ? ZoneId.systemDefault() : given;
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static Map<String, Integer> abbreviations(String table) {
        Map<String, Integer> offsets = new HashMap<>();
        for (String row : Splitter.on(',').trimResults().split(table)) {
            List<String> words = Splitter.on(' ').splitToList(row);
            words.subList(1, words.size()).forEach(name -> offsets.put(name, Integer.valueOf(words.get(0))));
        }
        return offsets;
    }
}
