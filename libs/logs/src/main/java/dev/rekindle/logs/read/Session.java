package dev.rekindle.logs.read;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection in a log, with what it has set so far. A user or a database that the log does not name is empty. Once it has
 * been given to a sink, only the sink's thread may change it.
 */
public final class Session {
    private static final int MAX_SETTINGS = 32;
    private static final int MAX_VALUE = 1_000;

    private final boolean mysql;
    private final String user;
    private final String database;
    private Map<String, String> lasting = Map.of();
    private Map<String, String> settings = Map.of();
    private @Nullable LongConsumer awaitingDuration;

    Session(boolean mysql, String user, String database) {
        this.user = user;
        this.database = database;
        this.mysql = mysql;
    }

    /** Whether its SQL is quoted as MySQL's is. */
    public boolean isMysql() {
        return mysql;
    }

    public String user() {
        return user;
    }

    public String database() {
        return database;
    }

    public Map<String, String> settings() {
        return settings;
    }

    /** With no value, resets it. A local one lasts until the transaction ends. */
    public void set(String name, @Nullable String value, boolean local) {
        settings = with(settings, name, value);
        lasting = local ? lasting : with(lasting, name, value);
    }

    public void endTransaction() {
        settings = lasting;
    }

    public void resetAll(boolean withRole) {
        String role = withRole ? null : lasting.get("role");
        lasting = role == null ? Map.of() : Map.of("role", role);
        settings = lasting;
    }

    /** Names who is to hear of a duration that is logged after its statement, and returns who was. */
    public @Nullable LongConsumer awaitDuration(@Nullable LongConsumer next) {
        LongConsumer before = awaitingDuration;
        awaitingDuration = next;
        return before;
    }

    /** What is empty stays as it was. Another user or database means that the process id has been used again. */
    Session as(String nextUser, String nextDatabase) {
        boolean same = (nextUser.isEmpty() || nextUser.equals(user))
                && (nextDatabase.isEmpty() || nextDatabase.equals(database));
        return same ? this : new Session(mysql, nextUser, nextDatabase);
    }

    /** Roughly its bytes. It may be called while another thread changes the settings. */
    int weight() {
        return 200 + user.length() + database.length() + settings.size() * MAX_VALUE;
    }

    private static Map<String, String> with(Map<String, String> before, String name, @Nullable String value) {
        Map<String, String> after = new HashMap<>(before);
        after.remove(name);
        if (value != null && after.size() < MAX_SETTINGS && name.length() + value.length() <= MAX_VALUE) {
            after.put(name, value);
        }
        return Map.copyOf(after);
    }
}
