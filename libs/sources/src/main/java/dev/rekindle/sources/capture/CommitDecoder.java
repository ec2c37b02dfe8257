package dev.rekindle.sources.capture;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.sources.wire.Replication;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Folds {@code test_decoding}'s messages into commits of bounded size. When a transaction outgrows the bound, its
 * largest table gives up detail; past a number of tables, not even their names are kept. A message whose table cannot
 * be read counts as a change to any table.
 */
final class CommitDecoder {
    static final String MESSAGE_PREFIX = "rekindle";
    /** The columns of a row that lie beyond this many bytes of its message are unknown. */
    static final int READ_LIMIT = 1024 * 1024;
    /** For all the rows and summaries of one transaction. */
    static final int MAX_DETAIL_SIZE = 256 * 1024;

    private static final int MAX_TABLES = 1_000;
    private static final String NAME = "(\"(?:[^\"]++|\"\")++\"|[a-z_][a-z0-9_$]*+)";
    private static final Pattern TABLE = Pattern.compile("\\G" + NAME + "\\." + NAME + "(, |: )");
    private static final Pattern OWN_MESSAGE =
            Pattern.compile("message: transactional: 1 prefix: " + MESSAGE_PREFIX + ", sz: \\d+ content:(.{1,64})");

    private final Spelling spelling;
    private final Function<TableName, @Nullable Map<String, ValueType>> watched;
    private final Map<TableName, TableDraft> tables = new LinkedHashMap<>();
    private final List<TableDraft> lastNamed = new ArrayList<>();
    private String lastHeader = "";
    private long detailSize;
    private boolean anyTable;
    private String message = "";

    /** {@code watched} gives the columns whose values are wanted, or null for a table that nothing reads. */
    CommitDecoder(Spelling spelling, Function<TableName, @Nullable Map<String, ValueType>> watched) {
        this.spelling = spelling;
        this.watched = watched;
    }

    /** Returns the commit that this message ends, if it ends one. */
    @Nullable
    Commit accept(Replication.Output output) {
        String text = new String(output.text(), StandardCharsets.ISO_8859_1);
        if (text.startsWith("table ")) {
            readChange(text, output.isWhole());
        } else if (text.startsWith("COMMIT ")) {
            int shortId = Integer.parseUnsignedInt(text.substring("COMMIT ".length()));
            Commit commit = new Commit(shortId, output.position(), List.copyOf(tables.values()), anyTable, message);
            tables.clear();
            lastHeader = "";
            detailSize = 0;
            anyTable = false;
            message = "";
            return commit;
        } else if (text.startsWith("message: ")) {
            var own = OWN_MESSAGE.matcher(text);
            message = own.matches() ? own.group(1) : message;
        } else if (!text.startsWith("BEGIN ")) {
            anyTable = true;
        }
        return null;
    }

    private void readChange(String text, boolean whole) {
        if (anyTable || ((lastHeader.isEmpty() || !text.startsWith(lastHeader)) && !readHeader(text))) {
            tables.clear();
            anyTable = true;
            return;
        }
        for (TableDraft table : lastNamed) {
            detailSize -= table.detailSize();
            table.add(text, lastHeader.length(), whole);
            detailSize += table.detailSize();
        }
        while (detailSize > MAX_DETAIL_SIZE) {
            TableDraft largest = Collections.max(tables.values(), Comparator.comparingLong(TableDraft::detailSize));
            detailSize -= largest.detailSize();
            largest.widen();
            detailSize += largest.detailSize();
        }
    }

    /** A row names one table, and a TRUNCATE several: {@code table a.b, a.c: TRUNCATE: …}. */
    private boolean readHeader(String text) {
        lastNamed.clear();
        var header = TABLE.matcher(text).region("table ".length(), text.length());
        while (header.find() && tables.size() < MAX_TABLES) {
            String schema = spelling.name(header.group(1));
            String name = spelling.name(header.group(2));
            if (schema == null || name == null) {
                return false;
            }
            lastNamed.add(tables.computeIfAbsent(
                    new TableName(schema, name), table -> new TableDraft(table, watched.apply(table), spelling)));
            if (header.group(3).equals(": ")) {
                lastHeader = text.substring(0, header.end());
                return true;
            }
        }
        return false;
    }
}
