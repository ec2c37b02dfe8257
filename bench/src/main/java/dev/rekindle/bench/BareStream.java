package dev.rekindle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.postgresql.PGConnection;
import org.postgresql.replication.PGReplicationConnection;
import org.postgresql.replication.PGReplicationStream;

/** Reads the logical stream and does nothing with it: nothing built on that stream can learn of a commit sooner. */
final class BareStream implements AutoCloseable {
    private static final String SLOT = "baseline";

    private final Connection connection;
    private final BlockingQueue<Long> arrivals = new LinkedBlockingQueue<>();

    BareStream(Postgres postgres, String table) throws SQLException {
        connection = postgres.connectForReplication();
        PGReplicationConnection replication =
                connection.unwrap(PGConnection.class).getReplicationAPI();
        replication
                .createReplicationSlot()
                .logical()
                .withSlotName(SLOT)
                .withOutputPlugin("test_decoding")
                .withTemporaryOption()
                .make();
        PGReplicationStream stream =
                replication.replicationStream().logical().withSlotName(SLOT).start();
        new Thread(() -> read(stream, "table " + table + ":"), "bare-stream").start();
    }

    /** When the table's next change arrived, by {@link System#nanoTime}. */
    long nextArrival() throws InterruptedException, TimeoutException {
        Long arrival = arrivals.poll(Patience.LIMIT.toSeconds(), SECONDS);
        if (arrival == null) {
            throw new TimeoutException("The stream has stopped");
        }
        return arrival;
    }

    @Override
    public void close() throws SQLException {
        connection.abort(Runnable::run);
    }

    private void read(PGReplicationStream stream, String prefix) {
        try {
            for (ByteBuffer message; (message = stream.read()) != null; ) {
                if (UTF_8.decode(message).toString().startsWith(prefix)) {
                    arrivals.add(System.nanoTime());
                }
                stream.setFlushedLSN(stream.getLastReceiveLSN());
            }
        } catch (SQLException closed) {
            // Closing ends the read. If it was anything else, nextArrival() says that the stream has stopped.
        }
    }
}
