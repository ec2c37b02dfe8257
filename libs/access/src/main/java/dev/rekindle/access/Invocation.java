package dev.rekindle.access;

import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import java.util.List;
import java.util.Map;

/**
 * A request to run a saved query or a dashboard.
 *
 * @param params by name, one value or for a list any number
 * @param settings with names in lower case
 */
public record Invocation(
        String name, Map<String, List<String>> params, Map<String, String> settings, Freshness freshness) {
    public Invocation {
        settings = new Query("", "", List.of(), settings).settings();
    }

    @Override
    public String toString() {
        return "an invocation";
    }
}
