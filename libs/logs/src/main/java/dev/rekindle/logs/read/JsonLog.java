package dev.rekindle.logs.read;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;

/** PostgreSQL's {@code jsonlog}, which leaves out the keys that have no value. */
final class JsonLog {
    private JsonLog() {}

    static void read(Lines lines, Times times, Execution.Sink sink) throws IOException {
        PostgresMessages messages = new PostgresMessages(sink);
        JsonLines.read(lines, sink, json -> read(json, times, messages));
        messages.finish();
    }

    private static void read(JsonParser json, Times times, PostgresMessages messages) throws IOException {
        String time = "";
        String user = "";
        String database = "";
        String session = "";
        String severity = "";
        String message = "";
        String detail = "";
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            switch (name) {
                case "timestamp" -> time = json.getText();
                case "user" -> user = json.getText();
                case "dbname" -> database = json.getText();
                case "pid" -> session = json.getText();
                case "error_severity" -> severity = json.getText();
                case "message" -> message = json.getText();
                case "detail" -> detail = json.getText();
                default -> {}
            }
            json.skipChildren();
        }
        if (severity.equals("LOG")) {
            messages.log(new PostgresMessages.Message(session, user, database, times.parse(time, 0), message, false));
            messages.detail(session, detail, false);
        }
    }
}
