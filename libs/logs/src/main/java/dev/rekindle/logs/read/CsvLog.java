package dev.rekindle.logs.read;

import java.io.IOException;
import java.io.InputStream;

/** PostgreSQL's {@code csvlog}. Versions differ only in the columns after those that are read. */
final class CsvLog {
    private static final int TIME = 0;
    private static final int USER = 1;
    private static final int DATABASE = 2;
    private static final int SESSION = 5;
    private static final int SEVERITY = 11;
    private static final int MESSAGE = 13;
    private static final int DETAIL = 14;

    private CsvLog() {}

    static void read(InputStream text, Times times, Execution.Sink sink) throws IOException {
        PostgresMessages messages = new PostgresMessages(sink);
        for (CsvRows row = new CsvRows(text, (byte) ','); row.next(); ) {
            if (row.size() <= DETAIL || row.unclosed) {
                if (row.size() > 1 || !row.cell(0).isBlank()) {
                    sink.unreadable(row.line);
                }
            } else if (row.cell(SEVERITY).equals("LOG")) {
                String session = row.cell(SESSION);
                long second = times.parse(row.cell(TIME), 0);
                messages.log(new PostgresMessages.Message(
                        session, row.cell(USER), row.cell(DATABASE), second, row.cell(MESSAGE), row.cut));
                messages.detail(session, row.cell(DETAIL), row.cut);
            }
        }
        messages.finish();
    }
}
