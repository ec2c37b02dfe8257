package dev.rekindle.logs.read;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** JSON Lines with a statement in each object. */
final class PlainJson {
    private static final int MAX_NAMES = 1_000;

    private PlainJson() {}

    static void read(Lines lines, Times times, Execution.Sink sink) throws IOException {
        PlainRow row = new PlainRow(times);
        Map<String, Optional<PlainRow.Column>> columns = new HashMap<>();
        AtomicBoolean found = new AtomicBoolean();
        JsonLines.read(lines, sink, json -> {
            row.clear();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                Optional<PlainRow.Column> column = columns.computeIfAbsent(name, PlainRow.Column::named);
                if (column.isPresent()) {
                    row.set(column.get(), json);
                }
                json.skipChildren();
            }
            if (columns.size() > MAX_NAMES) {
                columns.clear();
            }
            if (row.hasSql()) {
                found.setPlain(true);
                sink.executed(row.execution(lines.number, false));
            } else {
                sink.unreadable(lines.number);
            }
        });
        if (!found.getPlain()) {
            throw new IOException(
                    "No line is a JSON object with the key \"sql\". Give one whole object on each line, and --encoding if it is not UTF-8.");
        }
    }
}
