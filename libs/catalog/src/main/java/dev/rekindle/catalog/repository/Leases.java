package dev.rekindle.catalog.repository;

import java.time.Duration;
import java.util.Optional;

/** The table of nodes that may hold a lease. Every method blocks. */
final class Leases {
    private final Database database;

    Leases(Database database) {
        this.database = database;
    }

    void acknowledge(String node, long revision, Duration lease) {
        database.run(handle -> handle.execute("UPDATE rekindle_nodes SET revision = ? WHERE node = ?", revision, node)
                        > 0
                || handle.execute("INSERT INTO rekindle_nodes VALUES (?, ?, ?)", node, revision, lease.toMillis()) > 0);
    }

    /** The longest lease among the nodes that have not taken up the revision, if there are any. */
    Optional<Duration> longestBehind(long revision) {
        return database.run(
                handle -> handle.select("SELECT max(lease_ms) FROM rekindle_nodes WHERE revision < ?", revision)
                        .mapTo(Long.class)
                        .findOne()
                        .map(Duration::ofMillis));
    }

    /** Only once their leases have run out. One that has caught up in the meantime stays. */
    int evictBehind(long revision) {
        return database.run(handle -> handle.execute("DELETE FROM rekindle_nodes WHERE revision < ?", revision));
    }

    void leave(String node) {
        database.run(handle -> handle.execute("DELETE FROM rekindle_nodes WHERE node = ?", node));
    }
}
