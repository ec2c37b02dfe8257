package dev.rekindle.sources.capture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.sources.capture.Tuple.Cell;
import dev.rekindle.sources.wire.Replication;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads version 1 of {@code pgoutput}'s protocol, whose text the server has converted to UTF-8. A message that cannot be
 * read counts as a change to any table.
 */
final class PgoutputDecoder implements CommitDecoder {
    /** The server describes a table once, and never says that one is gone. Only a new stream forgets them. */
    private static final long MAX_RELATIONS_SIZE = 64L << 20;

    private final CommitDraft draft;
    private final boolean trustsOldNulls;
    private final Map<Integer, Relation> relations = new HashMap<>();
    private long relationsSize;
    private int shortId;

    private record Relation(TableName name, List<Attribute> attributes, int size) {}

    private record Attribute(String name, boolean ambiguous) {}

    PgoutputDecoder(Function<TableName, @Nullable Map<String, ValueType>> watched, boolean trustsOldNulls) {
        this.draft = new CommitDraft(Spelling.UTF8, watched);
        this.trustsOldNulls = trustsOldNulls;
    }

    @Override
    public @Nullable Commit accept(Replication.Output output) {
        ByteBuffer message = ByteBuffer.wrap(output.text());
        char type = (char) message.get();
        try {
            switch (type) {
                case 'B' -> shortId = message.getInt(1 + 2 * Long.BYTES);
                case 'R' -> readRelation(message);
                case 'I', 'U', 'D' -> change(message.getInt(), reader -> readRow(type, message, reader));
                case 'T' -> readTruncation(message);
                case 'M' -> readMessage(message);
                // Origins and types say nothing of rows.
                case 'C', 'O', 'Y' -> {}
                default -> draft.addUnknown();
            }
        } catch (BufferUnderflowException cutShort) {
            draft.addUnknown();
        }
        return type == 'C' ? draft.finish(shortId, output.position()) : null;
    }

    private void readRelation(ByteBuffer message) {
        int oid = message.getInt();
        TableName name = new TableName(text(string(message)), text(string(message)));
        message.get();
        List<Attribute> attributes = new ArrayList<>();
        for (int left = message.getShort(); left > 0; left--) {
            message.get();
            attributes.add(new Attribute(string(message), Tuple.AMBIGUOUS_TYPES.containsValue(message.getInt())));
            message.getInt();
        }
        Relation relation = new Relation(name, attributes, message.limit() + Sizes.OBJECT * (1 + attributes.size()));
        Relation replaced = relations.put(oid, relation);
        relationsSize += relation.size() - (replaced == null ? 0 : replaced.size());
        if (relationsSize > MAX_RELATIONS_SIZE) {
            throw new RekindleException(
                    ErrorCode.SOURCE_BUSY, "Its stream starts again, to forget the tables that have come and gone.");
        }
    }

    private void change(int oid, Function<RowReader, @Nullable LoggedRow> change) {
        Relation relation = relations.get(oid);
        if (relation == null) {
            draft.addUnknown();
        } else {
            draft.add(relation.name(), change);
        }
    }

    private @Nullable LoggedRow readRow(char type, ByteBuffer message, RowReader reader) {
        List<Attribute> attributes =
                requireNonNull(relations.get(message.getInt(1))).attributes();
        boolean old = message.get() != 'N';
        Tuple first = readTuple(message, attributes, old);
        if (type != 'U') {
            return type == 'I' ? reader.insert(first) : reader.delete(first);
        }
        if (!old) {
            return reader.update(null, first);
        }
        boolean goesOn = first.complete() && message.hasRemaining() && message.get() == 'N';
        return reader.update(first, goesOn ? readTuple(message, attributes, false) : Tuple.UNREAD);
    }

    private Tuple readTuple(ByteBuffer message, List<Attribute> attributes, boolean old) {
        if (message.remaining() < Short.BYTES || message.getShort() != attributes.size()) {
            return Tuple.UNREAD;
        }
        List<Cell> cells = new ArrayList<>(attributes.size());
        for (Attribute attribute : attributes) {
            Cell cell = readCell(message, attribute);
            if (cell == null) {
                return new Tuple(cells, false, false);
            }
            if (trustsOldNulls || !old || !cell.isNull()) {
                cells.add(cell);
            }
        }
        return new Tuple(cells, true, false);
    }

    /** Null if it is cut off. */
    private static @Nullable Cell readCell(ByteBuffer message, Attribute attribute) {
        int kind = message.hasRemaining() ? message.get() : 0;
        if (kind == 'n' || kind == 'u') {
            return kind == 'n' ? Cell.ofNull(attribute.name()) : Cell.unchanged(attribute.name());
        }
        int length = kind == 't' && message.remaining() >= Integer.BYTES ? message.getInt() : Integer.MAX_VALUE;
        return length > message.remaining()
                ? null
                : Cell.of(attribute.name(), bytes(message, length), attribute.ambiguous());
    }

    private void readTruncation(ByteBuffer message) {
        int count = message.getInt();
        message.get();
        for (int table = 0; table < count; table++) {
            change(message.getInt(), reader -> LoggedRow.TRUNCATE);
        }
    }

    /** Anyone's messages come here, with prefixes and contents of any length. */
    private void readMessage(ByteBuffer message) {
        boolean transactional = message.get() == 1;
        message.getLong();
        if (transactional && string(message).equals(Heartbeats.PREFIX) && message.getInt() <= Heartbeats.MAX_CONTENT) {
            draft.addMessage(bytes(message, message.remaining()));
        }
    }

    private static String string(ByteBuffer message) {
        int end = message.position();
        while (end < message.limit() && message.get(end) != 0) {
            end++;
        }
        String string = bytes(message, end - message.position());
        message.position(Math.min(end + 1, message.limit()));
        return string;
    }

    private static String bytes(ByteBuffer message, int length) {
        byte[] bytes = new byte[length];
        message.get(bytes);
        return new String(bytes, ISO_8859_1);
    }

    private static String text(String bytes) {
        return requireNonNull(Spelling.UTF8.text(bytes));
    }
}
