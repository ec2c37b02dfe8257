package dev.rekindle.sources.capture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.sources.wire.Replication;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code test_decoding}'s messages. One whose table cannot be read counts as a change to any table. */
final class TextDecoder implements CommitDecoder {
    private static final String NAME = "(\"(?:[^\"]++|\"\")++\"|[a-z_][a-z0-9_$]*+)";
    private static final Pattern TABLE = Pattern.compile("\\G" + NAME + "\\." + NAME + "(, |: )");
    private static final Pattern OWN_MESSAGE =
            Pattern.compile("message: transactional: 1 prefix: %s, sz: \\d+ content:(.{1,%d})"
                    .formatted(Heartbeats.PREFIX, Heartbeats.MAX_CONTENT));

    private final Spelling spelling;
    private final CommitDraft draft;
    private final List<TableName> lastNamed = new ArrayList<>();
    private String lastHeader = "";

    TextDecoder(Spelling spelling, Function<TableName, @Nullable Map<String, ValueType>> watched) {
        this.spelling = spelling;
        this.draft = new CommitDraft(spelling, watched);
    }

    @Override
    public @Nullable Commit accept(Replication.Output output) {
        String text = new String(output.text(), ISO_8859_1);
        if (text.startsWith("table ")) {
            readChange(text, output.isWhole());
        } else if (text.startsWith("COMMIT ")) {
            return draft.finish(Integer.parseUnsignedInt(text.substring("COMMIT ".length())), output.position());
        } else if (text.startsWith("message: ")) {
            var own = OWN_MESSAGE.matcher(text);
            if (own.matches()) {
                draft.addMessage(own.group(1));
            }
        } else if (!text.startsWith("BEGIN ")) {
            draft.addUnknown();
        }
        return null;
    }

    private void readChange(String text, boolean whole) {
        if ((lastHeader.isEmpty() || !text.startsWith(lastHeader)) && !readHeader(text)) {
            draft.addUnknown();
            return;
        }
        for (TableName table : lastNamed) {
            draft.add(table, reader -> TextRows.read(text, lastHeader.length(), whole, reader));
        }
    }

    /** A row names one table, and a TRUNCATE several: {@code table a.b, a.c: TRUNCATE: …}. */
    private boolean readHeader(String text) {
        lastNamed.clear();
        lastHeader = "";
        var header = TABLE.matcher(text).region("table ".length(), text.length());
        while (header.find()) {
            String schema = spelling.text(TextRows.unquoted(header.group(1)));
            String name = spelling.text(TextRows.unquoted(header.group(2)));
            if (schema == null || name == null) {
                return false;
            }
            lastNamed.add(new TableName(schema, name));
            if (header.group(3).equals(": ")) {
                lastHeader = text.substring(0, header.end());
                return true;
            }
        }
        return false;
    }
}
