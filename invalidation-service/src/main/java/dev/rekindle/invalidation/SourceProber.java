package dev.rekindle.invalidation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import dev.rekindle.core.tracking.Probe;
import dev.rekindle.runtime.SourceDefinition;
import dev.rekindle.sources.ManagedSource;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs probes as the source's own user, in the background lane of a pool that connects only when one is polled. */
final class SourceProber implements Prober {
    private final Supplier<SourceDefinition> definition;
    private final MeterRegistry metrics;
    private final ManagedSource source;

    SourceProber(Supplier<SourceDefinition> definition, Path drivers, MeterRegistry metrics) {
        this.definition = definition;
        this.metrics = metrics;
        this.source = ManagedSource.open(definition.get().settings(), drivers);
    }

    @Override
    public CompletableFuture<HashCode> poll(Probe probe, Cancellation cancellation) {
        SourceDefinition now = definition.get();
        source.adjust(now.settings());
        CompletableFuture<HashCode> digest = new CompletableFuture<>();
        return completedFuture(probe.sql())
                .thenCompose(sql -> source.run(
                        new Query(now.name(), sql),
                        Source.Lane.BACKGROUND,
                        cancellation,
                        execution -> digest.complete(digest(execution))))
                .thenCompose(done -> digest)
                .whenComplete((value, failure) -> metrics.counter(
                                "rekindle.probes",
                                "source",
                                now.name(),
                                "outcome",
                                failure == null ? "answered" : "failed")
                        .increment());
    }

    @Override
    public void rest() {
        source.rest();
    }

    @Override
    public void close() {
        source.close();
    }

    private static HashCode digest(Source.Execution execution) {
        Hasher hasher = Hashing.sha256().newHasher();
        execution.start();
        for (Rows rows = execution.next(); rows != null; rows = execution.next()) {
            hasher.putBytes(rows.data());
        }
        return hasher.hash();
    }
}
