package dev.rekindle.logs.read;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.List;

/** PostgreSQL's plain log. Each part of a message begins with a prefix and a label, and its further lines with a tab. */
final class StderrLog {
    private static final List<String> LABELS = List.of(
            "LOG",
            "DETAIL",
            "STATEMENT",
            "ERROR",
            "HINT",
            "CONTEXT",
            "LOCATION",
            "QUERY",
            "FATAL",
            "WARNING",
            "NOTICE",
            "INFO",
            "DEBUG",
            "PANIC",
            "BACKTRACE");
    private static final int MAX_PREFIX = 1_000;
    private static final String TAB_AS_SPACES = " ".repeat(8);

    private final LinePrefix prefix;
    private final Times times;
    private final Execution.Sink sink;
    private final PostgresMessages messages;
    private final StringBuilder more = new StringBuilder();
    private String label = "";
    private String first = "";
    private int labelStart;
    private boolean cut;

    StderrLog(LinePrefix prefix, Times times, Execution.Sink sink) {
        this.prefix = prefix;
        this.times = times;
        this.sink = sink;
        this.messages = new PostgresMessages(sink);
    }

    void read(Lines lines) throws IOException {
        while (lines.next()) {
            String line = lines.text();
            if (line.startsWith("\t")) {
                append(line, 1, lines.cut);
            } else if (begin(line)) {
                cut = lines.cut;
            } else if (line.startsWith(" ")) {
                append(line, line.startsWith(TAB_AS_SPACES) ? TAB_AS_SPACES.length() : 0, lines.cut);
            } else if (!line.isEmpty()) {
                end();
                sink.unreadable(lines.number);
            }
        }
        end();
        messages.finish();
    }

    private boolean begin(String line) throws IOException {
        for (int colon = line.indexOf(':'); colon > 0 && colon < MAX_PREFIX; colon = line.indexOf(':', colon + 1)) {
            if (!Ascii.isUpperCase(line.charAt(colon - 1)) || !line.startsWith(" ", colon + 1)) {
                continue;
            }
            for (String known : LABELS) {
                if (line.startsWith(known, colon - known.length())) {
                    end();
                    label = known;
                    labelStart = colon - known.length();
                    first = line;
                    return true;
                }
            }
        }
        return false;
    }

    private void append(String line, int indent, boolean lineCut) {
        cut |= lineCut || more.length() > LogReader.MAX_TEXT;
        if (!cut) {
            more.append('\n').append(line, indent, line.length());
        }
    }

    private void end() throws IOException {
        if (label.equals("LOG") || label.equals("DETAIL")) {
            String before = first.substring(0, labelStart);
            prefix.read(before);
            String text = more.isEmpty() ? first.substring(textStart()) : first.substring(textStart()) + more;
            if (label.equals("LOG")) {
                messages.log(new PostgresMessages.Message(
                        prefix.backend, prefix.user, prefix.database, second(before), text, cut));
            } else {
                messages.detail(prefix.backend, text, cut);
            }
        }
        label = "";
        more.setLength(0);
    }

    /** A verbose log puts the SQLSTATE first. */
    private int textStart() {
        int start = labelStart + label.length() + ": ".length();
        start += first.startsWith(" ", start) ? 1 : 0;
        return first.startsWith("00000: ", start) ? start + "00000: ".length() : start;
    }

    private long second(String before) throws IOException {
        if (prefix.time < 0) {
            return Execution.UNKNOWN;
        }
        return before.startsWith("-", prefix.time + 4)
                ? times.parse(before, prefix.time)
                : Numbers.scaled(before, prefix.time, 0);
    }
}
