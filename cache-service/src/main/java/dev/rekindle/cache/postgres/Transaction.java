package dev.rekindle.cache.postgres;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.rekindle.cache.postgres.command.Command;
import dev.rekindle.cache.postgres.command.Isolation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction, as its client sees it. It undoes settings and closes portals as PostgreSQL would. The source
 * knows nothing of it unless it needs one snapshot, for which it has a {@link Pins.Pin}.
 */
final class Transaction {
    private static final int MAX_SAVEPOINTS = 1_000;

    private final Client client;
    private final SessionSettings settings;
    private final Portals portals;
    private final List<Point> savepoints = new ArrayList<>();
    private Point start;
    private boolean explicit;
    private boolean several;
    private boolean failed;
    private Isolation failedUnder = Isolation.READ_COMMITTED;
    private boolean hasRead;
    private Pins.@Nullable Pin pin;

    private record Point(String name, SessionSettings.State settings, long portals) {}

    Transaction(Client client, SessionSettings settings, Portals portals) {
        this.client = client;
        this.settings = settings;
        this.portals = portals;
        this.start = point("");
    }

    /** As ReadyForQuery gives it. */
    char status() {
        return failed ? 'E' : explicit ? 'T' : 'I';
    }

    /** Whether it may have more than one statement. */
    boolean isBlock() {
        return explicit || several;
    }

    /** A failure undoes its settings, but one that is chained to it still has its level. */
    Isolation isolation() {
        return failed ? failedUnder : settings.current().isolation();
    }

    void admit(Command command) {
        if (failed
                && !(command instanceof Command.End
                        || command instanceof Command.RollbackTo
                        || command instanceof Command.Empty)) {
            throw Errors.of("25P02", "current transaction is aborted, commands ignored until end of transaction block");
        }
    }

    /** Called before each query. Returns the pin whose snapshot it must read in, or null if any fresh answer will do. */
    Pins.@Nullable Pin noteRead() {
        hasRead = true;
        Isolation isolation = settings.current().isolation();
        if (pin == null && isolation.needsOneSnapshot()) {
            pin = client.services().pins().create(client, isolation);
        }
        return pin;
    }

    void requireIsolationOpen(String wanted) {
        if ((hasRead || !savepoints.isEmpty())
                && !Ascii.equalsIgnoreCase(
                        wanted, settings.current().isolation().text())) {
            throw Errors.of("25001", "SET TRANSACTION ISOLATION LEVEL must be called before any query");
        }
    }

    /** The statements of one Query message share a transaction. */
    void beginImplicit() {
        several = true;
    }

    void endImplicit() {
        several = false;
        if (!explicit) {
            finish(true);
        }
    }

    void begin() {
        if (explicit) {
            client.out().warning("25001", "there is already a transaction in progress");
        }
        explicit = true;
    }

    /** Returns whether it committed. */
    boolean end(boolean commit) {
        if (!explicit) {
            client.out().warning("25P01", "there is no transaction in progress");
        }
        boolean committed = commit && !failed;
        finish(committed);
        return committed;
    }

    void fail() {
        if (explicit) {
            failedUnder = isolation();
            failed = true;
            undo(savepoints.isEmpty() ? start : savepoints.get(savepoints.size() - 1));
            if (savepoints.isEmpty()) {
                unpin();
            }
        } else {
            finish(false);
        }
    }

    void savepoint(String name) {
        requireExplicit("SAVEPOINT");
        if (savepoints.size() == MAX_SAVEPOINTS) {
            throw Errors.limit("A transaction may have at most %d savepoints.".formatted(MAX_SAVEPOINTS));
        }
        savepoints.add(point(name));
    }

    void release(String name) {
        requireExplicit("RELEASE SAVEPOINT");
        savepoints.subList(find(name), savepoints.size()).clear();
    }

    void rollBackTo(String name) {
        requireExplicit("ROLLBACK TO SAVEPOINT");
        int found = find(name);
        savepoints.subList(found + 1, savepoints.size()).clear();
        undo(savepoints.get(found));
        failed = false;
    }

    void requireExplicit(String command) {
        if (!explicit) {
            throw Errors.of("25P01", command + " can only be used in transaction blocks");
        }
    }

    void close() {
        finish(false);
    }

    private void finish(boolean commit) {
        if (!commit) {
            undo(start);
        }
        portals.forgetPortals(portal -> !portal.held);
        settings.endTransaction();
        savepoints.clear();
        start = point("");
        explicit = false;
        failed = false;
        hasRead = false;
        unpin();
    }

    private void unpin() {
        if (pin != null) {
            pin.release();
            pin = null;
        }
    }

    private void undo(Point point) {
        settings.restore(point.settings());
        portals.forgetPortals(portal -> portal.serial > point.portals());
    }

    private Point point(String name) {
        return new Point(name, settings.state(), portals.mark());
    }

    private int find(String name) {
        int found = Lists.transform(savepoints, Point::name).lastIndexOf(name);
        if (found < 0) {
            throw Errors.missing("3B001", "savepoint", name);
        }
        return found;
    }
}
