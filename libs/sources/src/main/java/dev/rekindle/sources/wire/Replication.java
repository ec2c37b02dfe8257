package dev.rekindle.sources.wire;

import com.google.common.collect.ImmutableMap;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A logical replication connection with a temporary slot, which the server drops when the connection ends. Whatever
 * arrives is acknowledged on receipt, so no WAL is held for it. If this side stops reading or answering, the server
 * hangs up after {@code patience}. For one thread, except {@link #close}.
 */
public final class Replication implements AutoCloseable {
    public static final String APPLICATION_NAME = "rekindle-capture";

    private static final long ACKNOWLEDGE_EVERY = Duration.ofMillis(200).toNanos();
    private static final int DATA_HEADER = 25;
    /** Whatever the role or the database sets, values must be readable, and equal if their text is. */
    private static final Map<String, String> OUTPUT_SETTINGS = Map.of(
            "DateStyle", "ISO",
            "TimeZone", "UTC",
            "IntervalStyle", "postgres",
            "extra_float_digits", "3",
            "bytea_output", "hex",
            "lc_monetary", "C",
            "search_path", "pg_catalog",
            "quote_all_identifiers", "off");

    private final Login login;
    private final Wire wire;
    private final Duration patience;
    private volatile boolean creatingSlot;
    private long received;
    private long acknowledgedAt = System.nanoTime();

    /** One message of the output plug-in. */
    public static final class Output {
        private final long position;
        private final byte[] text;
        private final boolean whole;

        public Output(long position, byte[] text, boolean whole) {
            this.position = position;
            this.text = text;
            this.whole = whole;
        }

        /** For a commit, where it ends in the log. */
        public long position() {
            return position;
        }

        /** From {@code test_decoding}, it is in the database's own encoding. */
        public byte[] text() {
            return text;
        }

        /** False if the text was cut at the reader's limit. */
        public boolean isWhole() {
            return whole;
        }
    }

    public Replication(Address address, Duration patience) {
        this.patience = patience;
        this.login = Login.to(
                address,
                ImmutableMap.<String, String>builder()
                        .put("replication", "database")
                        .put("application_name", APPLICATION_NAME)
                        .put("statement_timeout", "0")
                        .put("lock_timeout", "0")
                        .put("wal_sender_timeout", patience.toMillis() + "ms")
                        // That one covers only the stream, and the slot is held from before it starts.
                        .put("idle_session_timeout", patience.toMillis() + "ms")
                        .putAll(OUTPUT_SETTINGS)
                        .buildOrThrow());
        this.wire = login.wire();
    }

    public int processId() {
        return login.processId();
    }

    /**
     * Creates the slot, which waits for open writers, and starts the stream: {@code pgoutput}'s if there is a publication,
     * and otherwise {@code test_decoding}'s. {@code waiting} runs once a second.
     */
    public void start(String slot, @Nullable String publication, Runnable waiting) {
        try {
            // Lets the server give up on the slot if this process dies while it waits.
            wire.send(new Message('Q').string("set client_connection_check_interval = 1000"));
            skipTo('Z');
        } catch (RekindleException unsupportedOnThatPlatform) {
            skipTo('Z');
        }
        creatingSlot = true;
        wire.send(new Message('Q')
                .string("CREATE_REPLICATION_SLOT %s TEMPORARY LOGICAL %s NOEXPORT_SNAPSHOT"
                        .formatted(slot, publication == null ? "test_decoding" : "pgoutput")));
        wire.timeout(Duration.ofSeconds(1));
        while (!wire.hasNext()) {
            waiting.run();
        }
        wire.timeout(patience);
        try {
            skipTo('Z');
        } finally {
            creatingSlot = false;
        }
        String options = publication == null
                ? ""
                : " (proto_version '1', messages 'true', publication_names '\"%s\"')"
                        .formatted(publication.replace("\"", "\"\"").replace("'", "''"));
        wire.send(new Message('Q').string("START_REPLICATION SLOT " + slot + " LOGICAL 0/0" + options));
        skipTo('W');
    }

    /** Blocks for the next message, and reads no more than {@code limit} bytes of it. */
    public Output next(int limit) {
        while (true) {
            skipTo('d');
            ByteBuffer header = ByteBuffer.wrap(wire.read(DATA_HEADER));
            boolean isData = header.get() == 'w';
            long position = header.getLong();
            received = Math.max(received, position);
            boolean replyWanted = !isData && header.get(header.limit() - 1) != 0;
            if (replyWanted || System.nanoTime() - acknowledgedAt > ACKNOWLEDGE_EVERY) {
                acknowledge();
            }
            if (isData) {
                return new Output(position, wire.read(limit), wire.unread() == 0);
            }
        }
    }

    /** A slot that is still being created would outlive the connection, so that is cancelled first. */
    @Override
    public void close() {
        if (creatingSlot) {
            creatingSlot = false;
            login.cancel();
        }
        wire.close();
    }

    private void acknowledge() {
        wire.send(new Message('d')
                .int8('r')
                .int64(received)
                .int64(received)
                .int64(received)
                .int64(0)
                .int8(0));
        acknowledgedAt = System.nanoTime();
    }

    private void skipTo(char wanted) {
        for (char type = wire.next(); type != wanted; type = wire.next()) {
            if (type == 'E') {
                throw ServerErrors.read(wire);
            }
            if (type == 'c') {
                throw new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, "The source ended the stream.");
            }
        }
    }
}
