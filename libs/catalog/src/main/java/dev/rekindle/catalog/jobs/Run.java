package dev.rekindle.catalog.jobs;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job, over all its attempts.
 *
 * @param cause {@code schedule}, {@code definition}, or who asked for it
 * @param worker the one that has it, or had it last
 * @param outcome what the last attempt did, or why it failed
 */
public record Run(
        long id,
        String job,
        String subject,
        String cause,
        State state,
        int attempts,
        int failures,
        @Nullable String worker,
        Progress progress,
        @Nullable String outcome,
        Instant created,
        @Nullable Instant ended) {

    public enum State {
        /** For a worker, for the subject's previous run, or for its next attempt. */
        WAITING,
        RUNNING,
        /** Its attempt can publish nothing more, and has yet to stop. */
        CANCELLING,
        SUCCEEDED,
        FAILED,
        CANCELLED
    }

    /** In the job's own units. A total of zero is unknown. */
    public record Progress(long done, long total) {}

    static Run of(ResultSet row, StatementContext context) throws SQLException {
        OffsetDateTime ended = row.getObject("ended", OffsetDateTime.class);
        return new Run(
                row.getLong("id"),
                row.getString("job"),
                row.getString("subject"),
                row.getString("cause"),
                State.valueOf(row.getString("state")),
                row.getInt("attempts"),
                row.getInt("failures"),
                row.getString("worker"),
                new Progress(row.getLong("done"), row.getLong("total")),
                row.getString("outcome"),
                row.getObject("created", OffsetDateTime.class).toInstant(),
                ended == null ? null : ended.toInstant());
    }
}
