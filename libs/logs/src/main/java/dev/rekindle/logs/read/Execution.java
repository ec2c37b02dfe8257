package dev.rekindle.logs.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some SQL that a log says was run. It may hold several statements.
 *
 * @param fault why it cannot be run again, if the log shows that
 * @param second from 1970, or {@link #UNKNOWN}
 * @param micros what one run took, or {@link #UNKNOWN}
 * @param count how many runs it stands for
 */
public record Execution(
        Session session,
        String sql,
        List<@Nullable String> params,
        @Nullable Skip fault,
        long second,
        long micros,
        long count) {
    public static final long UNKNOWN = -1;

    /** Takes what a log holds, in its order. */
    public interface Sink {
        void executed(Execution execution);

        /** Gives the duration of the session's last execution, which was logged without it. */
        void took(Session session, long micros);

        void unreadable(long line);
    }

    @Override
    public String toString() {
        return "an execution";
    }
}
