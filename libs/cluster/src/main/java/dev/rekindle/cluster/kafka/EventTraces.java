package dev.rekindle.cluster.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rekindle.core.event.Event;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Carries a trace from an event to the events that handling it sends, as CloudEvents' tracing extension does. */
public final class EventTraces {
    private static final String PREFIX = "ce_";
    private static final TextMapGetter<Headers> HEADERS = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Headers headers) {
            return W3CTraceContextPropagator.getInstance().fields();
        }

        /** Kafka's own instrumentation writes the names without the prefix. */
        @Override
        public @Nullable String get(@Nullable Headers headers, String name) {
            return Stream.of(PREFIX + name, name)
                    .map(key -> requireNonNull(headers).lastHeader(key))
                    .filter(header -> header != null && header.value() != null)
                    .findFirst()
                    .map(header -> new String(header.value(), UTF_8))
                    .orElse(null);
        }
    };

    private EventTraces() {}

    /** Handles an event in a span, if it came with a trace or is a change, with which one begins. */
    public static void handle(
            Tracer tracer, ConsumerRecord<byte[], byte[]> record, Event event, Consumer<Event> handler) {
        Context parent = W3CTraceContextPropagator.getInstance().extract(Context.root(), record.headers(), HEADERS);
        boolean isChange = event instanceof Event.Committed || event instanceof Event.Announcement;
        if (!isChange && !Span.fromContext(parent).getSpanContext().isValid()) {
            handler.accept(event);
            return;
        }
        Span span = tracer.spanBuilder("process " + EventCodec.typeName(event.getClass()))
                .setParent(parent)
                .setSpanKind(SpanKind.CONSUMER)
                .setAttribute("messaging.destination.name", record.topic())
                .setAttribute("rekindle.source", event.source())
                .startSpan();
        if (event instanceof Event.Verdicts verdicts) {
            span.setAttribute(
                    "rekindle.drops",
                    verdicts.verdicts().stream()
                            .filter(verdict -> verdict.cause() != null)
                            .count());
        }
        try (Scope current = span.makeCurrent()) {
            handler.accept(event);
        } finally {
            span.end();
        }
    }

    static ProducerRecord<byte[], byte[]> stamped(ProducerRecord<byte[], byte[]> record, Context trace) {
        W3CTraceContextPropagator.getInstance()
                .inject(
                        trace,
                        record,
                        (unused, name, value) -> record.headers().add(PREFIX + name, value.getBytes(UTF_8)));
        return record;
    }
}
