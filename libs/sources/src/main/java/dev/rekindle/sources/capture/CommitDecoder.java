package dev.rekindle.sources.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sources.wire.Replication;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Folds {@code test_decoding}'s messages into commits. However large a transaction is, it keeps only the names of its
 * tables, and past a limit not even those. Whatever it cannot read counts as a change to any table.
 */
final class CommitDecoder {
    static final String MESSAGE_PREFIX = "rekindle";
    /** Enough for the names at the start of a row's message; the values are never read. */
    static final int READ_LIMIT = 16 * 1024;

    private static final int MAX_TABLES = 1_000;
    private static final String NAME = "(\"(?:[^\"]++|\"\")++\"|[a-z_][a-z0-9_$]*+)";
    private static final Pattern TABLE = Pattern.compile("\\G" + NAME + "\\." + NAME + "(, |: )");
    private static final Pattern OWN_MESSAGE =
            Pattern.compile("message: transactional: 1 prefix: " + MESSAGE_PREFIX + ", sz: \\d+ content:(.{1,64})");

    private final boolean utf8;
    private Set<TableName> tables = new HashSet<>();
    private boolean anyTable;
    private String message = "";
    private String lastHeader = "";

    /** {@code utf8} says whether that is the database's encoding. In any other, only ASCII names are read. */
    CommitDecoder(boolean utf8) {
        this.utf8 = utf8;
    }

    /** Returns the commit that this message ends, if it ends one. */
    @Nullable
    Commit accept(Replication.Output output) {
        String text = new String(output.text(), StandardCharsets.ISO_8859_1);
        if (text.startsWith("table ")) {
            readTables(text);
        } else if (text.startsWith("COMMIT ")) {
            int shortId = Integer.parseUnsignedInt(text.substring("COMMIT ".length()));
            Commit commit = new Commit(shortId, output.position(), tables, anyTable, message);
            tables = new HashSet<>();
            anyTable = false;
            message = "";
            lastHeader = "";
            return commit;
        } else if (text.startsWith("message: ")) {
            var own = OWN_MESSAGE.matcher(text);
            message = own.matches() ? own.group(1) : message;
        } else if (!text.startsWith("BEGIN ")) {
            anyTable = true;
        }
        return null;
    }

    /** A row names one table, and a TRUNCATE several: {@code table a.b, a.c: TRUNCATE: …}. */
    private void readTables(String text) {
        if (anyTable || (!lastHeader.isEmpty() && text.startsWith(lastHeader))) {
            return;
        }
        var table = TABLE.matcher(text).region("table ".length(), text.length());
        while (table.find()
                && tables.size() < MAX_TABLES
                && (utf8 || CharMatcher.ascii().matchesAllOf(table.group()))) {
            tables.add(new TableName(unquote(table.group(1)), unquote(table.group(2))));
            if (table.group(3).equals(": ")) {
                lastHeader = text.substring(0, table.end());
                return;
            }
        }
        tables.clear();
        anyTable = true;
    }

    private static String unquote(String name) {
        String bare =
                name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
        return new String(bare.getBytes(StandardCharsets.ISO_8859_1), UTF_8);
    }
}
