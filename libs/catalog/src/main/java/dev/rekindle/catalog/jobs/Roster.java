package dev.rekindle.catalog.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.rekindle.catalog.repository.Database;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.argument.Argument;

/** The workers that are alive, as one of them last read it. It only spreads work, and guarantees nothing. */
final class Roster {
    private final Database database;
    private final String own;
    private volatile List<String> names = List.of();

    Roster(Database database, String own) {
        this.database = database;
        this.own = own;
    }

    void renew(Duration lease) {
        names = database.run(handle -> {
            Argument due = Database.time(Database.now(handle).plus(lease));
            if (handle.execute("UPDATE rekindle_workers SET due = ? WHERE name = ?", due, own) == 0) {
                handle.execute("DELETE FROM rekindle_workers WHERE due < CURRENT_TIMESTAMP");
                handle.execute("INSERT INTO rekindle_workers VALUES (?, ?)", own, due);
            }
            return handle.select("SELECT name FROM rekindle_workers WHERE due >= CURRENT_TIMESTAMP")
                    .mapTo(String.class)
                    .list();
        });
    }

    void leave() {
        database.run(handle -> handle.execute("DELETE FROM rekindle_workers WHERE name = ?", own));
    }

    int size() {
        return names.size();
    }

    /** By rendezvous hashing, so a worker that comes or goes moves only its own share. */
    boolean isFirstFor(String key) {
        long score = score(own, key);
        return names.stream().allMatch(name -> score(name, key) <= score);
    }

    private static long score(String name, String key) {
        return Hashing.farmHashFingerprint64().hashString(name + key, UTF_8).asLong();
    }
}
