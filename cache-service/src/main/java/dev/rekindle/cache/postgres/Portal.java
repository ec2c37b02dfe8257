package dev.rekindle.cache.postgres;

import dev.rekindle.cache.postgres.command.Command;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.query.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a statement. A cursor is a portal too. */
final class Portal {
    final Prepared statement;
    final List<@Nullable String> params;
    final Cancellation cancellation = new Cancellation();

    /** Which columns are wanted in binary, as Bind gives it. Null in the simple protocol. */
    final @Nullable List<Boolean> formats;

    private final int size;

    @Nullable
    Rowset rows;

    /** How many rows a FETCH has sent. */
    long fetched;

    boolean performed;

    /** Its place among the session's portals. */
    long serial;

    /** It outlives the transaction that made it, if that commits. */
    boolean held;

    boolean named;

    /** The rows that it has been charged for. */
    @Nullable
    Rows retained;

    Portal(Prepared statement, List<@Nullable String> params, @Nullable List<Boolean> formats, int size) {
        this.statement = statement;
        this.params = params;
        this.formats = formats;
        this.size = size;
    }

    Command command() {
        return statement.command();
    }

    List<Boolean> formatsOrText() {
        return formats == null ? List.of() : formats;
    }

    /** The cursor that this DECLARE opens. */
    Portal cursor(Command.Declare declare) {
        Portal cursor = new Portal(
                new Prepared(
                        declare.read(),
                        statement.declaredTypes(),
                        2 * declare.read().sql().length()),
                params,
                List.of(declare.binary()),
                size);
        cursor.held = declare.hold();
        return cursor;
    }

    /** Roughly how many bytes it takes, without its rows. */
    long weight() {
        return statement.weight() + 4L * size + 40L * statement.parameters();
    }

    /** Stops its query, if that is still running. */
    void close() {
        if (rows == null || rows.holdsSource()) {
            cancellation.cancel();
        }
    }
}
