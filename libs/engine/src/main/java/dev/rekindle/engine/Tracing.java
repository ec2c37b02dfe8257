package dev.rekindle.engine;

import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The query path's spans. Like the logs, they hold no SQL, values or messages. Nor keys, from which a short value could be guessed. */
final class Tracing {
    private final @Nullable Tracer tracer;

    Tracing(@Nullable Tracer tracer) {
        this.tracer = tracer;
    }

    /** Under the span that is current, if there is one. The read is given its own. */
    CompletableFuture<Answer> read(String source, Function<Context, CompletableFuture<Answer>> read) {
        if (tracer == null) {
            return read.apply(Context.root());
        }
        Span span = tracer.spanBuilder("read")
                .setAttribute("rekindle.source", source)
                .startSpan();
        return read.apply(Context.root().with(span)).whenComplete((answer, failure) -> {
            if (failure == null) {
                span.setAttribute("rekindle.outcome", Labels.of(answer.served().outcome()));
            }
            end(span, failure);
        });
    }

    /** From joining the queue for a connection to giving it back. */
    <T> CompletableFuture<T> atSource(Context parent, String source, Supplier<CompletableFuture<T>> query) {
        if (tracer == null) {
            return query.get();
        }
        Span span = tracer.spanBuilder("source query")
                .setParent(parent)
                .setSpanKind(SpanKind.CLIENT)
                .setAttribute("rekindle.source", source)
                .startSpan();
        return query.get().whenComplete((done, failure) -> end(span, failure));
    }

    private static void end(Span span, @Nullable Throwable failure) {
        if (failure != null) {
            span.setStatus(StatusCode.ERROR)
                    .setAttribute(
                            "error.type", RekindleException.of(failure).code().label());
        }
        span.end();
    }
}
