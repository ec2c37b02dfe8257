package dev.rekindle.logs.workload;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.logs.read.Execution;
import dev.rekindle.logs.read.Session;
import dev.rekindle.logs.read.Skip;
import dev.rekindle.sql.Words;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits executions into statements, follows what their sessions set, and tells reads from the rest. */
final class Statements implements Execution.Sink {
    private static final int MAX_LENGTH = 60_000;
    private static final Set<String> READS = Words.of("select with values table (");
    private static final Set<String> WRITES = Words.of("""
            insert update delete merge replace truncate load refresh alter drop create rename call do""");
    private static final Set<String> ENDINGS = Words.of("commit end rollback abort");
    private static final Pattern CURSOR = Pattern.compile("(?is)declare\\s.{1,200}?\\scursor\\s.{0,30}?\\bfor\\s");
    private static final Pattern COPY_IN =
            Pattern.compile("(?is)copy\\s+[^(\\s][^(]{0,300}?(\\([^)]*+\\))?\\s*\\bfrom\\b");

    private final Listener listener;
    private final Dialect dialect;
    private final Sketch sketch = new Sketch();

    /**
     * A read that could be run again.
     *
     * @param text the same for reads of the same statement with the same parameters
     * @param key the same if their user, database and settings are the same too
     */
    record Read(Execution execution, int start, int end, long micros, long shape, long text, long key) {
        String sql() {
            return execution.sql().substring(start, end);
        }
    }

    interface Listener {
        /** Comes before the statements of each execution. */
        default void executed(long count) {}

        /** Returns who is to hear of its duration, should that be logged later. */
        @Nullable
        LongConsumer read(Read read);

        /** Writes of one shape name the same tables. */
        void write(Execution execution, int start, int end, long shape);

        void skipped(Skip why, long count);

        void unreadable(long line);
    }

    /** {@code dialect} is for a file whose format does not tell. */
    Statements(Listener listener, Dialect dialect) {
        this.dialect = dialect;
        this.listener = listener;
    }

    @Override
    public void executed(Execution execution) {
        String sql = execution.sql();
        Session session = execution.session();
        session.awaitDuration(null);
        listener.executed(execution.count());
        boolean mysql = session.isMysql() || dialect == Dialect.MYSQL;
        boolean timed = false;
        for (int from = 0; from < sql.length() && execution.count() > 0; from = sketch.next) {
            sketch.scan(sql, from, mysql);
            if (sketch.start < 0) {
                return;
            }
            if (sketch.verb.equals("declare")) {
                var cursor = CURSOR.matcher(sql).region(sketch.start, sketch.end);
                if (cursor.lookingAt()) {
                    sketch.scan(sql, cursor.end(), false);
                }
            }
            Skip why = whyNot(execution);
            if (why == null) {
                take(execution, timed);
                timed = true;
            } else if (why == Skip.WRITE) {
                listener.write(execution, sketch.start, sketch.end, sketch.shape);
            } else {
                listener.skipped(why, execution.count());
            }
            if (why != null && !mysql) {
                follow(session, sql);
            }
        }
    }

    @Override
    public void took(Session session, long micros) {
        LongConsumer waiting = session.awaitDuration(null);
        if (waiting != null && micros >= 0) {
            waiting.accept(micros);
        }
    }

    @Override
    public void unreadable(long line) {
        listener.unreadable(line);
    }

    private @Nullable Skip whyNot(Execution execution) {
        String sql = execution.sql();
        if (!READS.contains(sketch.verb)) {
            boolean copiesIn = sketch.verb.equals("copy")
                    && COPY_IN.matcher(sql).region(sketch.start, sketch.end).lookingAt();
            return copiesIn || WRITES.contains(sketch.verb) ? Skip.WRITE : Skip.OTHER;
        }
        if (sketch.fault == Skip.WRITE || execution.fault() != null) {
            return sketch.fault == Skip.WRITE ? Skip.WRITE : execution.fault();
        }
        if (sketch.fault != null) {
            return sketch.fault;
        }
        if (sketch.parameters > execution.params().size()) {
            return Skip.MISSING_PARAMETERS;
        }
        if (sql.endsWith("'*/") && sql.contains("\n/*rekindle_user='")) {
            return Skip.FROM_REKINDLE;
        }
        int length = sketch.end - sketch.start;
        boolean text = sql.indexOf('\uFFFD') < 0;
        for (String param : execution.params()) {
            length += param == null ? 0 : param.length();
            text &= param == null || param.indexOf('\uFFFD') < 0;
        }
        return length > MAX_LENGTH ? Skip.TOO_LONG : text ? null : Skip.NOT_TEXT;
    }

    /** The duration of several statements goes to the first read among them. */
    private void take(Execution execution, boolean timed) {
        Session session = execution.session();
        long text = sketch.text;
        for (String param : execution.params()) {
            text = Sketch.mix(text, param == null ? 0 : Sketch.hash(param, 0, param.length()));
        }
        long key = with(with(text, session.user()), session.database());
        long settings = 0;
        for (Map.Entry<String, String> setting : session.settings().entrySet()) {
            settings += with(with(0, setting.getKey()), setting.getValue());
        }
        long micros = timed ? Execution.UNKNOWN : execution.micros();
        LongConsumer waiting = listener.read(
                new Read(execution, sketch.start, sketch.end, micros, sketch.shape, text, Sketch.mix(key, settings)));
        if (!timed && micros == Execution.UNKNOWN) {
            session.awaitDuration(waiting);
        }
    }

    private static long with(long hash, String text) {
        return Sketch.mix(hash, Sketch.hash(text, 0, text.length()));
    }

    private void follow(Session session, String sql) {
        if (ENDINGS.contains(sketch.verb)) {
            session.endTransaction();
        } else if (SettingChange.VERBS.contains(sketch.verb)
                && sketch.fault == null
                && sketch.end - sketch.start < MAX_LENGTH) {
            SettingChange.apply(sql.substring(sketch.start, sketch.end), session);
        }
    }
}
