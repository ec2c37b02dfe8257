package dev.rekindle.cache.postgres.command;

import dev.rekindle.cache.postgres.rows.CopyOptions;
import dev.rekindle.core.query.Freshness;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement from a client. Immutable, and shared between connections. */
public sealed interface Command {
    /** The highest {@code $n} in it. */
    default int parameters() {
        return 0;
    }

    record Empty() implements Command {}

    /** Accepted, with nothing to do. */
    record Ignored(String tag) implements Command {}

    /**
     * Anything that is not the session's own. The query path refuses what is not a read.
     *
     * @param offset how many characters of the client's text come before it, or negative if it is not the client's text
     * @param freshness what a comment asks for
     * @param tag null for {@code SELECT n}
     */
    record Read(
            String sql,
            int offset,
            int parameters,
            @Nullable Freshness freshness,
            @Nullable String tag) implements Command {}

    record Begin(@Nullable Isolation isolation, String tag) implements Command {}

    record End(boolean commit, boolean chain) implements Command {}

    record Savepoint(String name) implements Command {}

    record Release(String name) implements Command {}

    record RollbackTo(String name) implements Command {}

    /** A null value is the one that the session began with. */
    record Assign(String name, @Nullable String value, boolean local, String tag) implements Command {}

    record ResetAll() implements Command {}

    record DiscardAll() implements Command {}

    record Show(String name) implements Command {}

    /** Without a name, all of them. */
    record Deallocate(@Nullable String name) implements Command {}

    record Declare(String name, boolean binary, boolean hold, Read read) implements Command {
        @Override
        public int parameters() {
            return read.parameters();
        }
    }

    record Fetch(String cursor, long count, boolean move) implements Command {}

    /** Without a name, all of them. */
    record CloseCursor(@Nullable String name) implements Command {}

    /**
     * What a COPY names in place of a query.
     *
     * @param name as SQL
     * @param columns as SQL, or null if it lists none
     */
    record Table(String name, @Nullable String columns) {
        public Read read(String allColumns, boolean only) {
            String sql =
                    "select " + (columns == null ? allColumns : columns) + (only ? " from only " : " from ") + name;
            return new Read(sql, -1, 0, Freshness.BYPASS, null);
        }
    }

    /** With a table, {@code read} is only an outline: the catalog says which of its columns and rows are copied. */
    record Copy(Read read, @Nullable Table table, CopyOptions options) implements Command {
        @Override
        public int parameters() {
            return read.parameters();
        }
    }

    /**
     * A SELECT of nothing but functions that act on sessions.
     *
     * @param ifPresent it selects from {@code pg_stat_activity}, so it has no row where there is no such session
     */
    record Calls(List<Call> calls, boolean ifPresent, int parameters) implements Command {}

    record Call(SessionFunction function, List<Argument> arguments, String column) {}

    /** A constant, unless {@code parameter} is positive. */
    record Argument(@Nullable String constant, int parameter) {
        public @Nullable String value(List<@Nullable String> params) {
            return parameter > 0 ? params.get(parameter - 1) : constant;
        }
    }
}
