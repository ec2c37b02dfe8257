package dev.rekindle.cache.postgres;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.rekindle.access.Caller;
import dev.rekindle.cache.postgres.rows.BinaryValues;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * What a session's settings come to at the source.
 *
 * @param asked those of the session's settings that are the source's business
 * @param forwarded the same without any that equal the source's defaults, so that they do not split the key
 * @param actual what the source then gives for each of {@link #PROBED}
 * @param checkedAt when the defaults were read, by {@link System#nanoTime}
 * @param revision of the catalog that the mappings came from
 */
record SourceView(
        Map<String, String> asked,
        Map<String, String> forwarded,
        Map<String, String> actual,
        long checkedAt,
        long revision) {
    static final List<String> PROBED = List.of(
            "server_version",
            "server_version_num",
            "server_encoding",
            "integer_datetimes",
            "max_identifier_length",
            "timezone",
            "datestyle",
            "intervalstyle",
            "search_path",
            "extra_float_digits",
            "bytea_output");

    private static final String PROBE = PROBED.stream()
            .map(name -> "pg_catalog.current_setting('" + name + "')")
            .collect(Collectors.joining(", ", "select ", ""));
    private static final long TRUST_DEFAULTS = Duration.ofSeconds(1).toNanos();

    /** Fails if the caller may not have these settings, or the source does not accept them. */
    static CompletableFuture<SourceView> of(Client client, Map<String, String> asked) {
        long now = System.nanoTime();
        long revision = client.caller().catalog().revision();
        Map<String, String> identity = Maps.filterKeys(asked, Caller.ACT_AS::equals);
        return probe(client, identity).thenCompose(defaults -> {
            Map<String, String> chosen = Maps.filterKeys(asked, name -> !isDefault(name, asked, defaults));
            return (chosen.equals(identity) ? completedFuture(defaults) : probe(client, chosen))
                    .thenApply(actual -> new SourceView(
                            asked,
                            Map.copyOf(Maps.filterKeys(chosen, name -> !isDefault(name, actual, defaults))),
                            actual,
                            now,
                            revision));
        });
    }

    /**
     * Defaults and mappings can change. That matters to whoever relies on {@link #actual}, and to a setting that was left
     * out for a default and must then be sent after all.
     */
    boolean isDue(Client client, boolean actualMatters) {
        return (actualMatters && client.caller().catalog().revision() != revision)
                || ((actualMatters || forwarded.size() < asked.size())
                        && System.nanoTime() - checkedAt > TRUST_DEFAULTS);
    }

    private static boolean isDefault(String name, Map<String, String> values, Map<String, String> defaults) {
        String value = values.get(name);
        if (value == null) {
            return false;
        }
        return value.equals(defaults.get(name))
                || (name.equals("extra_float_digits")
                        && value.matches("[123]")
                        && BinaryValues.writesFloatsExactly(defaults));
    }

    /** The answer is cached like any other. Custom settings take any value, so they are left out of its key. */
    private static CompletableFuture<Map<String, String>> probe(Client client, Map<String, String> settings) {
        Map<String, String> mapped = client.caller().checkSettings(client.source(), settings);
        Query query = new Query(client.source(), PROBE, List.of(), Maps.filterKeys(mapped, name -> !isCustom(name)));
        return client.loop().resume(client.services().reads().own(query)).thenApply(answer -> {
            Rows.Cursor row = Rowset.onlyRow(answer);
            return Maps.toMap(PROBED, name -> Strings.nullToEmpty(row.text(PROBED.indexOf(name))));
        });
    }

    static boolean isCustom(String name) {
        return name.contains(".");
    }
}
