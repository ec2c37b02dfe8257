package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;

import dev.rekindle.catalog.SecretRef;
import dev.rekindle.core.event.Event;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A system that sends events about a source. {@code docs/producers.md} describes each field.
 *
 * @param debezium a connector's {@code topic.prefix}, which stands for its topics and its heartbeats
 * @param heartbeats their topic, or {@link #OVER_HTTP}, or {@link #NO_HEARTBEATS}
 */
public record Producer(
        @Nullable String debezium,
        List<String> topics,
        List<String> tables,
        @Nullable String heartbeats,
        @Nullable Duration maxLag,
        @Nullable Registry schemaRegistry,
        @Nullable String unavailableValue) {
    public static final String HEARTBEAT_PREFIX = "__debezium-heartbeat.";
    public static final String OVER_HTTP = "http";
    public static final String NO_HEARTBEATS = "none";

    private static final Pattern TOPIC = Pattern.compile("[\\w.-]{1,249}");
    private static final int MAX_TOPICS = 1_000;

    /** A schema registry with Confluent's API. */
    public record Registry(
            String url, @Nullable String user, @Nullable SecretRef password) {
        public Registry {
            require(isPlainUrl(url), "url", "must start with http:// or https://, and hold no login or query");
            require((user == null) == (password == null), "password", "and user go together");
        }

        private static boolean isPlainUrl(String text) {
            try {
                return text.matches("https?://[^@?#]+") && new URI(text).getHost() != null;
            } catch (URISyntaxException e) {
                return false;
            }
        }
    }

    public Producer {
        require(
                debezium != null || !topics.isEmpty() || OVER_HTTP.equals(heartbeats),
                "topics",
                "Give topics, or debezium with a connector's topic.prefix, or heartbeats: http.");
        require(debezium == null || TOPIC.matcher(debezium).matches(), "debezium", "must be a topic.prefix");
        require(topics.size() <= MAX_TOPICS, "topics", "may have up to 1000 entries");
        require(topics.stream().allMatch(TopicPattern::isValid), "topics", TopicPattern.FORM);
        require(
                tables.isEmpty() || Event.Announcement.areTableNames(tables),
                "tables",
                "must be " + Event.Announcement.TABLE_NAMES);
        require(
                heartbeats == null
                        ? debezium != null
                        : TOPIC.matcher(heartbeats).matches(),
                "heartbeats",
                "Name the topic of the producer's heartbeats, or write http. With none, a producer that has stopped"
                        + " goes unnoticed, and only the maximum age limits staleness.");
        require(
                maxLag == null || (maxLag.compareTo(Duration.ofSeconds(1)) >= 0 && maxLag.toDays() < 7),
                "maxLag",
                "must be between 1s and 7d");
    }

    public String heartbeatsInForce() {
        return heartbeats != null ? heartbeats : HEARTBEAT_PREFIX + debezium;
    }

    public Duration maxLagInForce() {
        return maxLag != null ? maxLag : Duration.ofSeconds(10);
    }

    /** Of those that match a topic, the first says what it covers. */
    public List<TopicPattern> patterns() {
        Stream<String> connectors = debezium == null
                ? Stream.of()
                : Stream.of("", ".{schema}.{table}", ".*").map(rest -> debezium + rest);
        return Stream.concat(topics.stream(), connectors).map(TopicPattern::new).toList();
    }
}
