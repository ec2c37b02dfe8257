package dev.rekindle.loader;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.jobs.Worker;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.WarmingSpec;
import dev.rekindle.cluster.infinispan.InfinispanStore;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.Hosts;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Progress;
import dev.rekindle.core.coherence.ResultStore;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.RekindleConfig;
import dev.rekindle.runtime.SourceDefinition;
import dev.rekindle.warming.Budget;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Each source's one budget for warming and timed refresh, across all loaders. Its time is divided among them. Its places are
 * claims in Infinispan, which lapse with the loader that holds them; loaders that cannot reach each other each have them all.
 */
@Singleton
class Budgets {
    private static final Executor POLL = CompletableFuture.delayedExecutor(20, MILLISECONDS);

    private final Map<String, Account> accounts = new ConcurrentHashMap<>();
    private final RekindleConfig.Warming defaults;
    private final Definitions definitions;
    private final ResultStore store;
    private final QueryEngine engine;
    private final Worker worker;

    Budgets(RekindleConfig config, Definitions definitions, InfinispanStore store, QueryNode node, Worker worker) {
        this.defaults = config.warming();
        if (defaults.timePerHour().isNegative() || defaults.minReads() < 1) {
            throw new ConfigurationException(
                    "rekindle.warming.time-per-hour cannot be negative, and min-reads must be positive.");
        }
        this.definitions = definitions;
        this.store = store;
        this.engine = node.engine();
        this.worker = worker;
    }

    /** It outlasts the source's editions, so that a purge or an edit gives no fresh budget. */
    Account of(SourceDefinition source) {
        Account account = accounts.computeIfAbsent(source.name(), name -> new Account(source));
        account.places = source.settings().pool().background();
        account.local = source.dataset() != null
                || Hosts.isLoopback(source.settings().address().host());
        return account;
    }

    final class Account {
        private final String source;
        private final Budget budget;
        private volatile int places;
        private volatile boolean local;

        private Account(SourceDefinition definition) {
            this.source = definition.name();
            this.places = definition.settings().pool().background();
            this.budget = new Budget(limits(), InstantSource.system());
        }

        /** With the limits and the number of loaders as they are now. */
        Budget budget() {
            budget.limit(limits());
            return budget;
        }

        WarmingSpec spec() {
            return definitions
                    .current()
                    .find(Kinds.SOURCE, source)
                    .map(entity -> entity.spec().warming())
                    .orElse(WarmingSpec.NONE);
        }

        /** Refreshes use up warming's time, but stop for want of it only where the source's definition gives a time. */
        int refreshesAllowed() {
            return spec().timePerHour() == null || budget().hasTime() ? places : 0;
        }

        /** Waits for one of the source's places, and holds it until the work has ended. */
        <T> CompletableFuture<T> inPlace(Cancellation cancellation, Supplier<CompletableFuture<T>> work) {
            FillToken token = FillToken.next();
            return completedFuture(0)
                    .thenCompose(first -> take(first, token, cancellation))
                    .thenCompose(place -> completedFuture(place)
                            .thenCompose(taken -> work.get())
                            .handle((outcome, failure) -> store.unclaim(place, token)
                                    .thenCompose(freed -> failure == null
                                            ? completedFuture(outcome)
                                            : CompletableFuture.<T>failedFuture(failure)))
                            .thenCompose(ended -> ended));
        }

        private CompletableFuture<CacheKey> take(int number, FillToken token, Cancellation cancellation) {
            cancellation.throwIfCancelled();
            CacheKey place = new CacheKey("place:" + source + ":" + number);
            Progress progress = engine.tracked(source).ledger().progress();
            if (progress == null) {
                return completedFuture(place);
            }
            boolean last = number + 1 >= places;
            return store.claim(place, new ResultStore.Claim(token, progress, true), null)
                    .thenCompose(other -> other.isEmpty()
                            ? completedFuture(place)
                            : completedFuture(last ? 0 : number + 1)
                                    .thenComposeAsync(
                                            next -> take(next, token, cancellation), last ? POLL : Runnable::run));
        }

        private Budget.Limits limits() {
            Duration time = Objects.requireNonNullElse(spec().timePerHour(), defaults.timePerHour());
            return new Budget.Limits(places, time.dividedBy(Math.max(1, worker.workers())), local);
        }
    }
}
