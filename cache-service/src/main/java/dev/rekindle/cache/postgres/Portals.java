package dev.rekindle.cache.postgres;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Rows;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Predicate;

/** A session's prepared statements and portals, by name, within its limits. */
final class Portals {
    private static final int MAX_STATEMENTS = 1_024;
    private static final int MAX_PORTALS = 64;
    private static final long MAX_MEMORY = 48L << 20;

    /** Memory is reserved in steps, so that most statements touch nothing that is shared. */
    private static final int STEP = 16 * 1024;

    private final Backends backends;
    private final Map<String, Prepared> statements = new HashMap<>();
    private final Map<String, Portal> portals = new HashMap<>();
    private long serial;
    private long used;
    private long reserved;
    private boolean closed;

    Portals(Backends backends) {
        this.backends = backends;
    }

    Prepared statement(String name) {
        Prepared statement = statements.get(name);
        if (statement == null) {
            throw Errors.missing("26000", "prepared statement", name);
        }
        return statement;
    }

    Portal portal(String name) {
        Portal portal = portals.get(name);
        if (portal == null) {
            throw Errors.missing("34000", "portal", name);
        }
        return portal;
    }

    void add(String name, Prepared statement) {
        if (statements.containsKey(name)) {
            throw Errors.of("42P05", "prepared statement \"%s\" already exists".formatted(name));
        }
        if (statements.size() >= MAX_STATEMENTS && !name.isEmpty()) {
            throw Errors.limit("A session may have at most %d prepared statements.".formatted(MAX_STATEMENTS));
        }
        take(statement.weight());
        statements.put(name, statement);
    }

    void add(String name, Portal portal) {
        if (name.isEmpty()) {
            forgetPortal(name);
        } else if (portals.containsKey(name)) {
            throw Errors.of("42P03", "cursor \"%s\" already exists".formatted(name));
        } else if (portals.size() >= MAX_PORTALS) {
            throw Errors.limit("A session may have at most %d cursors and portals.".formatted(MAX_PORTALS));
        }
        take(portal.weight());
        portal.serial = ++serial;
        portal.named = !name.isEmpty();
        portals.put(name, portal);
    }

    /** A named portal keeps its rows for as long as its client likes, whether or not the cache still has them. */
    void retain(Portal portal, Rows rows) {
        if (!portal.named || closed) {
            return;
        }
        if (!backends.retain(rows)) {
            throw full();
        }
        portal.retained = rows;
    }

    void forgetStatement(String name) {
        Prepared statement = statements.remove(name);
        if (statement != null) {
            give(statement.weight());
        }
    }

    void forgetStatements() {
        statements.values().forEach(statement -> give(statement.weight()));
        statements.clear();
    }

    void forgetPortal(String name) {
        Portal portal = portals.remove(name);
        if (portal != null) {
            release(portal);
        }
    }

    void forgetPortals(Predicate<Portal> which) {
        if (portals.isEmpty()) {
            return;
        }
        for (Iterator<Portal> all = portals.values().iterator(); all.hasNext(); ) {
            Portal portal = all.next();
            if (which.test(portal)) {
                all.remove();
                release(portal);
            }
        }
    }

    void forgetUnnamed() {
        forgetStatement("");
        forgetPortal("");
    }

    /** Portals made after this have a higher serial. */
    long mark() {
        return serial;
    }

    void close() {
        closed = true;
        forgetPortals(portal -> true);
        forgetStatements();
    }

    private void release(Portal portal) {
        give(portal.weight());
        if (portal.retained != null) {
            backends.release(portal.retained);
        }
        if (portal.rows != null) {
            portal.close();
        }
    }

    private void take(long bytes) {
        if (closed) {
            throw Output.gone();
        }
        if (used + bytes > MAX_MEMORY || !resize(used + bytes)) {
            throw full();
        }
    }

    private static RekindleException full() {
        return new RekindleException(
                ErrorCode.OVERLOADED, "Prepared statements, cursors and portals take too much memory. Close some.");
    }

    private void give(long bytes) {
        resize(used - bytes);
    }

    private boolean resize(long bytes) {
        long wanted = bytes / STEP * STEP;
        if (wanted != reserved && !backends.reserve(wanted - reserved)) {
            return false;
        }
        reserved = wanted;
        used = bytes;
        return true;
    }
}
