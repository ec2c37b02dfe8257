package dev.rekindle.cache.postgres;

import static java.util.Objects.requireNonNull;

import dev.rekindle.access.Limiter;
import dev.rekindle.access.Permit;
import dev.rekindle.cache.Ask;
import dev.rekindle.cache.postgres.command.Isolation;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Form;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.engine.Served;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Pins source connections, each of which holds the snapshot of one REPEATABLE READ or SERIALIZABLE transaction. */
final class Pins {
    private static final Cacheability.Bypass WHY = new Cacheability.Bypass(
            Cacheability.Reason.SWITCHED_OFF, "A REPEATABLE READ or SERIALIZABLE transaction reads its own snapshot.");

    private final QueryEngine engine;

    /** Apart from that of reads, or a caller who may have one read in progress could have none in a transaction. */
    private final Limiter limiter = new Limiter();

    Pins(QueryEngine engine) {
        this.engine = engine;
    }

    Pin create(Client client, Isolation isolation) {
        return new Pin(
                client, isolation == Isolation.SERIALIZABLE ? Form.Kind.SERIALIZABLE_SNAPSHOT : Form.Kind.SNAPSHOT);
    }

    /** One transaction's. It takes its connection at the first query. Confined to the session's event loop. */
    final class Pin {
        private final Client client;
        private final Form.Kind kind;
        private final CompletableFuture<Void> released = new CompletableFuture<>();
        private @Nullable CompletableFuture<String> snapshot;
        private CompletableFuture<Void> holding = Loop.DONE;
        private long takenAt;

        private Pin(Client client, Form.Kind kind) {
            this.client = client;
            this.kind = kind;
        }

        /** The snapshot for this query to read in. */
        CompletableFuture<String> snapshot(Query query, Cancellation statement) {
            if (snapshot == null || snapshot.isCompletedExceptionally()) {
                snapshot = take(query, statement);
            } else if (holding.isDone()) {
                throw Errors.of("25P04", "The transaction has lasted longer than the source's query-timeout.");
            }
            return client.loop().resume(snapshot);
        }

        Served explain(Served served) {
            return new Served(served.key(), served.outcome(), Duration.ofNanos(System.nanoTime() - takenAt), WHY);
        }

        void release() {
            released.complete(null);
        }

        private CompletableFuture<String> take(Query first, Cancellation statement) {
            Ask ask = new Ask.Free(first, Freshness.BYPASS);
            Permit permit = client.services().reads().allow(client.login(), ask).join();
            Limiter.Slot slot = limiter.enter(permit.caller());
            CompletableFuture<String> taken = new CompletableFuture<>();
            CompletableFuture<Void> over = released.copy();
            Cancellation own = new Cancellation();
            own.onCancel(reason -> over.complete(null));
            statement.onCancel(reason -> {
                if (taken.completeExceptionally(reason)) {
                    own.cancel(reason);
                }
            });
            takenAt = System.nanoTime();
            Query export = new Query(
                    client.source(), "select", List.of(), Map.of(), List.of(), null, new Form(kind, List.of()));
            holding = Loop.DONE.thenCompose(now -> engine.tracked(client.source())
                    .source()
                    .run(export, Source.Lane.READER, own, execution -> {
                        Rows.Cursor row = requireNonNull(execution.next()).cursor();
                        row.next();
                        taken.complete(requireNonNull(row.text(0)));
                        over.join();
                    }));
            holding.whenComplete((done, failure) -> {
                slot.release();
                if (failure != null) {
                    taken.completeExceptionally(failure);
                }
            });
            return taken;
        }
    }
}
