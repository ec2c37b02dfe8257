package dev.rekindle.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A reader for tests, which says in words what it made of each message. */
final class Heard {
    static final Map<String, ValueType> COLUMNS = Map.of(
            "id", ValueType.NUMBER,
            "amount", ValueType.NUMBER,
            "note", ValueType.TEXT,
            "day", ValueType.LOCAL_TIME,
            "at", ValueType.INSTANT);

    private final EventReader reader;

    Heard(@Nullable SchemaRegistry registry, TableName... covered) {
        reader = new EventReader(new EventReader.Origin(
                "shop",
                List.of(covered),
                table -> table.name().equals("unread") ? Map.of() : COLUMNS,
                other -> false,
                true,
                registry,
                EventReader.Origin.UNAVAILABLE_VALUE));
    }

    /** Single quotes stand for double ones. */
    static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    String of(String body) {
        return of(new Message(Map.of(), null, json(body)));
    }

    String of(Message message) {
        return notices(message).stream().map(Heard::inWords).collect(Collectors.joining("; "));
    }

    List<Notice> notices(Message message) {
        List<Notice> notices = new ArrayList<>();
        reader.read(message, notices::add);
        return notices;
    }

    private static String inWords(Notice notice) {
        if (notice instanceof Notice.Row row) {
            return "%s %s %s%s%s"
                    .formatted(
                            row.change().kind(),
                            row.table(),
                            new TreeMap<>(row.change().before()),
                            new TreeMap<>(row.change().after()),
                            row.mayBeNull().isEmpty() ? "" : " or null " + new TreeSet<>(row.mayBeNull()));
        }
        if (notice instanceof Notice.Table table) {
            return "table " + table.table();
        }
        if (notice instanceof Notice.Announced names) {
            return names.tables().isEmpty() ? "everything" : "named " + String.join(" ", names.tables());
        }
        if (notice instanceof Notice.Run run) {
            return run.step().stage() + " " + run.step().outputs();
        }
        return notice instanceof Notice.Unreadable ? "unreadable" : notice.toString();
    }
}
