package dev.rekindle.cache.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.rekindle.access.Caller;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.formats.Digest;
import dev.rekindle.formats.EventReader;
import dev.rekindle.formats.Message;
import dev.rekindle.runtime.FilteredColumns;
import dev.rekindle.runtime.QueryNode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code POST /v1/events}: passes what producers' events say on to the matcher, through the changes topic. A body that
 * cannot be read is refused, but still drops all that it could concern, since many producers ignore the reply.
 */
@Singleton
class EventsRoute implements Routes {
    /** More could crowd the node's tickets out of the sender's queue. */
    private static final int MAX_SENDS = 1_000;

    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

    private final QueryNode node;
    private final FilteredColumns filtered;
    private final KafkaEvents events;

    EventsRoute(QueryNode node, FilteredColumns filtered, KafkaEvents events) {
        this.filtered = filtered;
        this.node = node;
        this.events = events;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                new Route(HttpMethod.POST, "/v1/events", exchange -> handle(exchange, 204)),
                new Route(HttpMethod.POST, "/api/v1/lineage", exchange -> handle(exchange, 200)));
    }

    private void handle(Exchange exchange, int status) {
        Parameters parameters = new Parameters(exchange, "source", "tables");
        Set<String> sources = sourcesOf(exchange.caller(), parameters.text("source"));
        List<TableName> tables = parameters
                .parsed("tables", "names with commas between them", EventsRoute::tablesIn)
                .orElse(List.of());
        Map<String, String> headers = headersOf(exchange.request);
        String coding = requireNonNullElse(exchange.request.getHeader("Content-Encoding"), "identity");
        CompletableFuture<Void> sent = completedFuture(exchange)
                .thenCompose(open -> open.body(Buffer::getBytes))
                .thenApplyAsync(bytes -> new Message(headers, null, decoded(bytes, coding)))
                .handleAsync((message, failure) -> send(sources, tables, message, failure))
                .thenCompose(Function.identity());
        exchange.when(sent, done -> exchange.response.setStatusCode(status).end());
    }

    private CompletableFuture<Void> send(
            Set<String> sources, List<TableName> tables, @Nullable Message message, @Nullable Throwable failure) {
        List<CompletableFuture<Void>> sends = new ArrayList<>();
        RekindleException refusal = failure == null ? null : RekindleException.of(failure);
        for (String source : sources) {
            EventReader reader = new EventReader(new EventReader.Origin(
                    source,
                    tables,
                    table -> filtered.in(source, table),
                    sources::contains,
                    true,
                    null,
                    EventReader.Origin.UNAVAILABLE_VALUE));
            Digest digest = new Digest(source);
            if (message == null) {
                reader.refuse("It could not be taken in.", digest);
            } else {
                reader.read(message, digest);
            }
            List<Event> changes = digest.changes();
            (changes.size() > MAX_SENDS ? List.of(Event.Announcement.everythingIn(source)) : changes)
                    .forEach(event -> sends.add(events.send(event)));
            // A heartbeat does not say whose it is.
            digest.pulse().filter(pulse -> sources.size() == 1).ifPresent(pulse -> sends.add(events.send(pulse)));
            String fault = digest.takeFault();
            if (refusal == null && fault != null) {
                refusal = JsonRequest.invalid(
                        "An event could not be read, so all that it could concern was dropped. " + fault);
            }
        }
        CompletableFuture<Void> all = CompletableFuture.allOf(sends.toArray(CompletableFuture<?>[]::new));
        RekindleException reply = refusal;
        return reply == null ? all : all.thenCompose(done -> CompletableFuture.failedFuture(reply));
    }

    private Set<String> sourcesOf(Caller caller, Optional<String> named) {
        Set<String> allowed = named.map(Set::of).orElse(node.engine().sourceNames()).stream()
                .filter(caller::mayAnnounce)
                .collect(Collectors.toSet());
        if (allowed.isEmpty()) {
            throw new RekindleException(
                    ErrorCode.ACCESS_DENIED,
                    "There is no source%s for which you may send events. That takes a Grant with access: announce."
                            .formatted(named.isPresent() ? " of that name" : ""));
        }
        return allowed;
    }

    private static @Nullable List<TableName> tablesIn(String text) {
        List<String> names = Splitter.on(',').trimResults().splitToList(text);
        return Event.Announcement.areTableNames(names) ? TableName.readingsOf(names) : null;
    }

    /** The binding has attributes unquoted, and then percent-decoded. */
    private static Map<String, String> headersOf(HttpServerRequest request) {
        Map<String, String> headers = new HashMap<>();
        request.headers().forEach((given, value) -> {
            String name = Ascii.toLowerCase(given);
            if (name.equals(Message.CONTENT_TYPE)) {
                headers.put(name, value);
            } else if (name.startsWith(Message.ATTRIBUTE_PREFIX)) {
                String bare = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"")
                        ? value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1")
                        : value;
                boolean uri = name.equals("ce-source") || name.equals("ce-dataschema");
                headers.put(name, uri ? bare : percentDecoded(bare));
            }
        });
        return headers;
    }

    private static String percentDecoded(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(run -> java.util.regex.Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
    }

    private static byte[] decoded(byte[] body, String coding) {
        if (Ascii.equalsIgnoreCase(coding, "identity")) {
            return body;
        }
        if (!Ascii.equalsIgnoreCase(coding, "gzip")) {
            throw JsonRequest.invalid("The only Content-Encoding that events may have is gzip.");
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
            byte[] plain = in.readNBytes(Exchange.MAX_BODY + 1);
            if (plain.length > Exchange.MAX_BODY) {
                throw Exchange.tooLarge();
            }
            return plain;
        } catch (IOException e) {
            throw JsonRequest.invalid("The body is not whole gzip data.");
        }
    }
}
