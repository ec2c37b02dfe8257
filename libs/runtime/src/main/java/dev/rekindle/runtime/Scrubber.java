package dev.rekindle.runtime;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.cluster.infinispan.InfinispanStore;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.FillToken;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes what the processes share: stored results, and the records on the topics that hold values. It works on the
 * whole cluster, so once every process has stopped writing something, whichever scrubs last leaves none of it.
 */
@Singleton
public class Scrubber {
    private static final Logger LOG = LoggerFactory.getLogger(Scrubber.class);

    /** For a write that was let through just before this process stopped making them. */
    private static final Duration SETTLING = Duration.ofMillis(100);

    private static final Duration RETRY = Duration.ofSeconds(5);

    /** Later changes to rights wait behind a watcher, so it cannot wait for a broker that is down. */
    private static final Duration WATCHER_PATIENCE = Duration.ofSeconds(2);

    private final InfinispanStore store;
    private final KafkaEvents events;
    private final ExecutorService workers = Executors.newCachedThreadPool(Threads.named("scrub"));

    Scrubber(InfinispanStore store, KafkaEvents events) {
        this.store = store;
        this.events = events;
    }

    /** Fails with a {@link RekindleException} if anything may be left. */
    public CompletableFuture<Void> scrub(Predicate<FillToken> results, boolean topics) {
        Executor settled = CompletableFuture.delayedExecutor(SETTLING.toMillis(), MILLISECONDS, workers);
        return CompletableFuture.allOf(
                CompletableFuture.runAsync(() -> store.discard(results), settled),
                topics ? CompletableFuture.runAsync(events::deleteValues, settled) : completedFuture(null));
    }

    CompletableFuture<Void> scrubUntilDone(Predicate<FillToken> results, boolean topics) {
        return scrub(results, topics)
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        LOG.warn(
                                "What a source's last definition stored is not all gone yet: {}",
                                RekindleException.of(failure).getMessage());
                    }
                })
                .exceptionallyComposeAsync(
                        failure -> scrubUntilDone(results, topics),
                        CompletableFuture.delayedExecutor(RETRY.toMillis(), MILLISECONDS, workers));
    }

    static void awaitBriefly(List<CompletableFuture<Void>> scrubs) {
        CompletableFuture.allOf(scrubs.toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, WATCHER_PATIENCE.toMillis(), MILLISECONDS)
                .join();
    }

    @PreDestroy
    void close() {
        workers.shutdownNow();
    }
}
