package dev.rekindle.runtime;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rekindle.cluster.infinispan.InfinispanStore;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Lets a process that has been told to stop finish its work first. Quarkus turns it unready, waits out
 * {@code quarkus.shutdown.delay}, and waits for HTTP and gRPC requests. This adds the work that Quarkus cannot see, within
 * the same timeout, and holds back the rest of shutdown until that is done.
 */
@Singleton
public class Drain {
    private final List<Supplier<CompletableFuture<Void>>> parts = new CopyOnWriteArrayList<>();
    private final Duration delay;
    private final Duration timeout;
    private final Duration handOver;
    private volatile CompletableFuture<Void> finished = completedFuture(null);
    private volatile long deadline = System.nanoTime();

    Drain(
            @ConfigProperty(name = "quarkus.shutdown.delay") Optional<Duration> delay,
            @ConfigProperty(name = "quarkus.shutdown.timeout") Optional<Duration> timeout,
            RekindleConfig config) {
        this.handOver = config.cluster().handOver();
        this.delay = delay.orElse(Duration.ZERO);
        this.timeout = timeout.orElse(Duration.ZERO);
    }

    /** What to tell a caller whose work this node will not take or go on with. */
    public static RekindleException refusal() {
        return new RekindleException(ErrorCode.STOPPING, "This node is shutting down. Connect again.");
    }

    /** The part is called once, and must not block. Its result completes when it has no work left. */
    public void include(Supplier<CompletableFuture<Void>> part) {
        parts.add(part);
    }

    void begin(@Observes ShutdownDelayInitiatedEvent signal) {
        deadline = System.nanoTime() + delay.plus(timeout).toNanos();
        finished = completedFuture(parts)
                .thenComposeAsync(
                        all -> CompletableFuture.allOf(
                                all.stream().map(Supplier::get).toArray(CompletableFuture<?>[]::new)),
                        CompletableFuture.delayedExecutor(delay.toNanos(), NANOSECONDS));
    }

    void await(@Observes @Priority(0) ShutdownEvent shutdown, InfinispanStore store) {
        finished.completeOnTimeout(null, deadline - System.nanoTime(), NANOSECONDS)
                .join();
        store.awaitCopies(handOver);
    }
}
