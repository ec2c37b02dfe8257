package dev.rekindle.logs.read;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the time, the session, the user and the database in what {@code log_line_prefix} puts before each message. */
final class LinePrefix {
    private static final Pattern ESCAPE = Pattern.compile("%-?\\d*(.)");
    private static final String ENDS_A_NAME = " ,:[]()|;";

    /** Where the time begins, or -1. */
    int time;

    String backend = "";
    String user = "";
    String database = "";

    private final List<Part> parts = new ArrayList<>();

    /** Some fixed text, and the escape after it. */
    private record Part(String before, char escape) {}

    /** With no setting, the fields are told by their usual signs. */
    LinePrefix(@Nullable String setting) {
        if (setting != null) {
            String plain = setting.replace("%q", "");
            int end = 0;
            for (var escape = ESCAPE.matcher(plain); escape.find(); end = escape.end()) {
                parts.add(new Part(
                        plain.substring(end, escape.start()), escape.group(1).charAt(0)));
            }
            parts.add(new Part(plain.substring(end), ' '));
        }
    }

    void read(String prefix) {
        if (parts.isEmpty()) {
            recognise(prefix);
        } else {
            follow(prefix);
        }
        user = user.equals("[unknown]") ? "" : user;
        database = database.equals("[unknown]") ? "" : database;
    }

    private void follow(String prefix) {
        time = -1;
        backend = "";
        user = "";
        database = "";
        int at = 0;
        for (int i = 0; i + 1 < parts.size() && prefix.startsWith(parts.get(i).before(), at); i++) {
            int start = at + parts.get(i).before().length();
            while (prefix.startsWith("  ", start) && parts.get(i + 1).before().startsWith(" ")) {
                start++;
            }
            char escape = parts.get(i).escape();
            int least = "mts".indexOf(escape) >= 0 ? start + "2030-01-31 12:00:00 Z".length() : start + 1;
            least = escape == 'm' ? least + ".000".length() : "mtsp".indexOf(escape) >= 0 ? least : start;
            String after = parts.get(i + 1).before();
            at = i + 2 == parts.size() ? prefix.lastIndexOf(after) : prefix.indexOf(after, least);
            at = at < start ? prefix.length() : at;
            String value = prefix.substring(start, at).strip();
            time = "mtn".indexOf(escape) >= 0 ? start : time;
            backend = escape == 'p' || escape == 'c' ? value : backend;
            user = escape == 'u' ? value : user;
            database = escape == 'd' ? value : database;
        }
    }

    private void recognise(String prefix) {
        time = timeIn(prefix);
        backend = backendIn(prefix);
        user = "";
        database = "";
        for (int at = prefix.indexOf('='); at > 0; at = prefix.indexOf('=', at + 1)) {
            if (user.isEmpty()
                    && (isLabel(prefix, at, "user") || isLabel(prefix, at, "usr") || isLabel(prefix, at, "u"))) {
                user = nameFrom(prefix, at + 1);
            } else if (database.isEmpty()
                    && (isLabel(prefix, at, "db") || isLabel(prefix, at, "database") || isLabel(prefix, at, "d"))) {
                database = nameFrom(prefix, at + 1);
            }
        }
        int sign = user.isEmpty() && database.isEmpty() ? prefix.lastIndexOf('@') : -1;
        if (sign >= 0) {
            int start = sign;
            while (start > 0 && ENDS_A_NAME.indexOf(prefix.charAt(start - 1)) < 0) {
                start--;
            }
            user = prefix.substring(start, sign);
            database = nameFrom(prefix, sign + 1);
        }
    }

    private static int timeIn(String prefix) {
        for (int dash = prefix.indexOf('-', 4); dash > 0; dash = prefix.indexOf('-', dash + 1)) {
            if (digitsEnd(prefix, dash - 4) == dash
                    && prefix.startsWith("-", dash + 3)
                    && prefix.startsWith(":", dash + 9)) {
                return dash - 4;
            }
        }
        for (int point = prefix.indexOf('.', 10); point > 0; point = prefix.indexOf('.', point + 1)) {
            if (digitsEnd(prefix, point - 10) == point && digitsEnd(prefix, point + 1) == point + 4) {
                return point - 10;
            }
        }
        return -1;
    }

    /** A number in brackets, or else the first that stands alone. */
    private static String backendIn(String prefix) {
        for (int open = prefix.indexOf('['); open >= 0; open = prefix.indexOf('[', open + 1)) {
            int end = digitsEnd(prefix, open + 1);
            if (end > open + 1 && (prefix.startsWith("]", end) || prefix.startsWith("-", end))) {
                return prefix.substring(open + 1, end);
            }
        }
        for (int start = 0; start < prefix.length(); start++) {
            int end = start == 0 || " =,".indexOf(prefix.charAt(start - 1)) >= 0 ? digitsEnd(prefix, start) : start;
            if (end > start && (end == prefix.length() || " ,".indexOf(prefix.charAt(end)) >= 0)) {
                return prefix.substring(start, end);
            }
        }
        return "";
    }

    private static boolean isLabel(String prefix, int equals, String label) {
        int start = equals - label.length();
        return prefix.startsWith(label, start) && (start == 0 || ENDS_A_NAME.indexOf(prefix.charAt(start - 1)) >= 0);
    }

    private static String nameFrom(String prefix, int start) {
        int end = start;
        while (end < prefix.length() && ENDS_A_NAME.indexOf(prefix.charAt(end)) < 0) {
            end++;
        }
        return prefix.substring(start, end);
    }

    private static int digitsEnd(String text, int from) {
        int end = from;
        while (end < text.length() && Times.isDigit(text.charAt(end))) {
            end++;
        }
        return end;
    }
}
