package dev.rekindle.flows.sink;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.rekindle.catalog.kinds.Flow;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.catalog.kinds.Target;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.datasets.Fence;
import dev.rekindle.datasets.Stored;
import dev.rekindle.sources.jdbc.JdbcErrors;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Loads a table of a target database in one transaction, which also moves the table's row in {@link Flow#LEDGER}. It writes
 * only to a table that it has made itself.
 */
public final class TargetSink implements Sink {
    private final Target target;
    private final Flow flow;
    private final Path drivers;
    private final Cancellation cancellation;
    private final Spool spool;
    private final Entry entry;
    private final boolean exists;
    private TargetSession session;
    private @Nullable Layout layout;

    /** {@code columns} stands for the table's definition, and is empty until it has been made. */
    private record Entry(long revision, String columns, String state) {}

    public TargetSink(Target target, Flow flow, Path work, Path drivers, Cancellation cancellation) {
        this.target = target;
        this.flow = flow;
        this.drivers = drivers;
        this.cancellation = cancellation;
        session = connect();
        try {
            exists = session.has(table());
            entry = entry();
            if (exists && entry.columns().isBlank()) {
                throw new RekindleException(
                        ErrorCode.INVALID_DEFINITION,
                        "The target has a table %s that no flow made, so it is left alone. Drop it, or load another."
                                .formatted(name()));
            }
            spool = new Spool(work, target.spoolLimitInForce(), Spool.KEPT_FREE);
        } catch (SQLException e) {
            session.close();
            throw failure(e);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public LoadState state() {
        return exists && !entry.state().isBlank() ? Stored.read(entry.state(), LoadState.class) : LoadState.NONE;
    }

    @Override
    public void begin(Layout columns) {
        layout = columns;
    }

    @Override
    public long accept(Rows rows) {
        requireNonNull(layout).inspect(rows);
        spool.add(rows);
        return rows.count();
    }

    @Override
    public Counts commit(Write write, Fence fence) {
        try {
            if (!session.isAlive()) {
                session.close();
                session = connect();
            }
            TargetTable table = new TargetTable(session, flow, requireNonNull(layout), spool, cancellation);
            String columns = new FieldDigest().text(table.definition()).hash().toString();
            long revision = prepare(table, columns, write.mode());
            move(revision, columns, Stored.write(write.next()));
            Counts counts = table.write(write, revision != entry.revision());
            fence.commit(handle -> {
                try {
                    session.commit();
                    return true;
                } catch (SQLException e) {
                    throw failure(e);
                }
            });
            table.tidy();
            return counts;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try (spool) {
            session.close();
        }
    }

    /**
     * Begins the transaction with the table in place, and returns the entry's revision. Where making a table commits, the
     * old marks go first, so that no crash leaves them with an empty table.
     */
    private long prepare(TargetTable table, String columns, Load.Mode mode) throws SQLException {
        boolean postgres = session.dialect == Dialect.POSTGRESQL;
        boolean changed = exists && !entry.columns().equals(columns);
        if (changed && !(postgres && mode == Load.Mode.REPLACE)) {
            throw new RekindleException(
                    ErrorCode.INVALID_DEFINITION,
                    "The query's columns or key are no longer those of %s. Drop the table, and the next load makes and fills it anew."
                            .formatted(name()));
        }
        session.begin();
        if (exists && !changed) {
            table.prepare(mode);
            return entry.revision();
        }
        move(entry.revision(), columns, " ");
        if (!postgres) {
            session.connection.commit();
        } else if (changed) {
            session.update("drop table " + table());
        }
        session.update("create table " + table() + " " + table.definition());
        return entry.revision() + 1;
    }

    private void move(long from, String columns, String state) throws SQLException {
        String sql =
                "update %s set revision = revision + 1, made_as = ?, marks = ? where table_name = ? and revision = ?";
        if (session.update(sql.formatted(ledger()), columns, state, name(), from) == 0) {
            throw new RekindleException(
                    ErrorCode.VERSION_CONFLICT, "Another load has changed %s since this one began.".formatted(name()));
        }
    }

    /** Loads that start together may each try to make the ledger. */
    private Entry entry() throws SQLException {
        if (!session.has(ledger())) {
            try {
                session.update("""
                        create table %s (table_name varchar(128) not null primary key, revision integer not null,
                          made_as varchar(64) not null, marks varchar(4000) not null)%s""".formatted(ledger(), TargetTable.options(session)));
            } catch (SQLException e) {
                if (!session.has(ledger())) {
                    throw e;
                }
            }
        }
        try (PreparedStatement statement = session.prepare(
                        "select revision, made_as, marks from %s where table_name = ?".formatted(ledger()), name());
                ResultSet row = statement.executeQuery()) {
            if (row.next()) {
                return new Entry(row.getLong(1), row.getString(2), row.getString(3));
            }
        }
        if (!exists) {
            // Some databases take empty text for NULL.
            session.update("insert into %s values (?, 0, ' ', ' ')".formatted(ledger()), name());
        }
        return new Entry(0, "", "");
    }

    private TargetSession connect() {
        try {
            return new TargetSession(target, name(), drivers, cancellation);
        } catch (SQLException e) {
            throw new RekindleException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    "Cannot connect to the target at %s: %s".formatted(target.location(), JdbcErrors.messageOf(e)));
        }
    }

    private RekindleException failure(SQLException thrown) {
        cancellation.throwIfCancelled();
        SQLException cause = thrown instanceof BatchUpdateException && thrown.getNextException() != null
                ? thrown.getNextException()
                : thrown;
        ErrorCode code =
                switch (Ascii.truncate(Strings.nullToEmpty(cause.getSQLState()), 2, "")) {
                    case "22", "23" -> ErrorCode.BAD_DATA;
                    case "08", "25", "53", "57" -> ErrorCode.SOURCE_UNAVAILABLE;
                    case "40", "55", "HY" -> ErrorCode.SOURCE_BUSY;
                    default -> ErrorCode.QUERY_REJECTED;
                };
        return new RekindleException(
                code, "The target failed: " + Ascii.truncate(JdbcErrors.messageOf(cause), 1_000, "..."));
    }

    private String name() {
        return flow.into().table();
    }

    private String table() {
        return session.table(name());
    }

    private String ledger() {
        return session.table(Flow.LEDGER);
    }
}
