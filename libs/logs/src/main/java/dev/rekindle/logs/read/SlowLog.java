package dev.rekindle.logs.read;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The slow log of MySQL, MariaDB or Percona Server. An entry is some header lines, one of which gives its duration, then
 * perhaps a {@code use} and a {@code SET timestamp} of the log's own, and then one statement.
 */
final class SlowLog {
    private static final Pattern OLD_TIME = Pattern.compile("# Time: (\\d\\d)(\\d\\d)(\\d\\d) +(\\S+).*");
    private static final String TIME = "# Time: ";
    private static final String USER = "# User@Host: ";
    private static final String DURATION = "# Query_time: ";

    private final Times times;
    private final Execution.Sink sink;
    private final StringBuilder sql = new StringBuilder();

    /** The server names a database only when it differs from the last entry's. */
    private String database = "";

    private String user = "";
    private String timeLine = "";
    private long second = Execution.UNKNOWN;
    private long micros;
    private boolean open;
    private boolean cut;

    SlowLog(Times times, Execution.Sink sink) {
        this.times = times;
        this.sink = sink;
    }

    void read(Lines lines) throws IOException {
        while (lines.next()) {
            String line = lines.text();
            if (line.startsWith("#") && (sql.isEmpty() || beginsEntry(line))) {
                header(line);
            } else if (isBanner(line)) {
                end();
            } else if (open) {
                cut |= lines.cut || sql.length() > LogReader.MAX_TEXT;
                statement(line);
            } else if (!line.isBlank()) {
                sink.unreadable(lines.number);
            }
        }
        end();
    }

    private static boolean beginsEntry(String line) {
        return line.startsWith(TIME) || line.startsWith(USER) || line.startsWith(DURATION);
    }

    private static boolean isBanner(String line) {
        return (line.endsWith("started with:") && line.contains(", Version: "))
                || line.startsWith("Tcp port: ")
                || line.startsWith("TCP Port: ")
                || (line.startsWith("Time") && line.endsWith("Argument"));
    }

    private void header(String line) throws IOException {
        if (beginsEntry(line)) {
            end();
        }
        if (line.startsWith(DURATION)) {
            open = true;
            micros = Numbers.scaled(line, DURATION.length(), 6);
            return;
        }
        timeLine = line.startsWith(TIME) ? line : timeLine;
        int named = line.indexOf(USER);
        if (named >= 0) {
            user = word(line, named + USER.length(), '[');
        }
        int schema = line.indexOf(" Schema: ");
        String name = schema < 0 ? "" : word(line, schema + " Schema: ".length(), ' ');
        database = name.isEmpty() ? database : name;
    }

    private void statement(String line) {
        if (sql.isEmpty() && second == Execution.UNKNOWN) {
            int stamp = line.startsWith("SET ") ? line.indexOf("timestamp=") : -1;
            if (stamp > 0) {
                second = Numbers.scaled(line, stamp + "timestamp=".length(), 0);
                return;
            }
        }
        if (sql.isEmpty() && line.regionMatches(true, 0, "use ", 0, 4) && line.endsWith(";")) {
            database = line.substring(4, line.length() - 1).replace("`", "").strip();
        } else if (sql.length() <= LogReader.MAX_TEXT && !(sql.isEmpty() && line.isBlank())) {
            sql.append(line).append('\n');
        }
    }

    /** An entry with no statement left, such as an administrator command, stands as a USE. */
    private void end() throws IOException {
        if (open) {
            Session session = new Session(true, user, database);
            String text = sql.isEmpty() ? "use" : sql.toString();
            long time = second == Execution.UNKNOWN ? headerTime() : second;
            sink.executed(new Execution(session, text, List.of(), cut ? Skip.TOO_LONG : null, time, micros, 1));
        }
        open = false;
        cut = false;
        second = Execution.UNKNOWN;
        sql.setLength(0);
    }

    private long headerTime() throws IOException {
        return times.parse(OLD_TIME.matcher(timeLine).replaceFirst(TIME + "20$1-$2-$3 $4"), TIME.length());
    }

    private static String word(String line, int start, char ending) {
        int end = line.indexOf(ending, start);
        return line.substring(start, end < 0 ? line.length() : end).strip();
    }
}
