package dev.rekindle.logs.read;

import java.util.List;
import java.util.regex.Pattern;

/** The kinds of file that can be read. */
public enum LogFormat {
    POSTGRES_STDERR("PostgreSQL stderr log", "(?m)^(?!\\t)[^\\n]{0,500}?(LOG|ERROR|FATAL|WARNING|DETAIL|STATEMENT): "),
    POSTGRES_CSV(
            "PostgreSQL CSV log",
            "(?m)^\"?\\d{4}-\\d\\d-\\d\\d [^\\n]{0,900}?,\"?(LOG|ERROR|FATAL|WARNING)\"?,\"?[0-9A-Z]{1,5}\"?,"),
    POSTGRES_JSON("PostgreSQL JSON log", "(?m)^[ \\t]*\\{[^\\n]{0,2000}?\"error_severity\""),
    MYSQL_SLOW("MySQL slow log", "(?m)^(# (Time|User@Host|Query_time): |Tcp port: )"),
    JSON_LINES("JSON Lines of SQL", "(?m)^[ \\t]*(\\[\\s*)?\\{[ \\t\\r\\n]*\""),
    CSV("CSV of SQL", "(?im)(^|[,;|\\t])[ \"]*(" + PlainRow.SQL_NAMES + ")[ \"]*([,;|\\t]|$)");

    private final String title;
    private final Pattern sign;

    LogFormat(String title, String sign) {
        this.title = title;
        this.sign = Pattern.compile(sign);
    }

    public String title() {
        return title;
    }

    /** The earliest sign decides, since SQL further on may quote anything. A log may begin in the middle of a statement. */
    static LogFormat of(String head) {
        LogFormat best = CSV;
        int earliest = Integer.MAX_VALUE;
        for (LogFormat format : List.of(POSTGRES_CSV, POSTGRES_JSON, MYSQL_SLOW, JSON_LINES, POSTGRES_STDERR, CSV)) {
            var found = format.sign.matcher(head);
            if (found.find() && found.start() < earliest && !(format == CSV && isIndented(head, found.start()))) {
                best = format;
                earliest = found.start();
            }
        }
        return best;
    }

    private static boolean isIndented(String text, int at) {
        return text.startsWith("\t", text.lastIndexOf('\n', at) + 1);
    }
}
