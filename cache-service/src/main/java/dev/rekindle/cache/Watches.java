package dev.rekindle.cache;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Multiset;
import dev.rekindle.access.Login;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Request;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.engine.TrackedSource;
import dev.rekindle.runtime.Drain;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.RekindleConfig;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * This node's watches. They and their {@link WatchedKey}s live on one thread, which never blocks.
 *
 * <p>A watch has seen all there is for as long as the ledger vouches for the fill that it last read. Verdicts only say when
 * to look. A sweep looks regardless, and so finds what has no verdict: an expired footprint or token, a stalled stream, a
 * replaced source.
 */
@Startup
@Singleton
public class Watches {
    /** A watch keeps its request for as long as it lasts. */
    private static final int MAX_REQUEST = 32 * 1024;

    private static final Duration SWEEP = Duration.ofMillis(500);

    final Reads reads;
    final ScheduledExecutorService thread = Threads.timer("watch");

    private final QueryEngine engine;
    private final RekindleConfig.Watch limits;
    private final Map<Watch, String> users = new HashMap<>();
    private final Multiset<String> counts = HashMultiset.create();
    private final Map<CacheKey, WatchedKey> keys = new ConcurrentHashMap<>();
    private final Set<Ledger> observed =
            Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());
    private final AtomicBoolean sweepWanted = new AtomicBoolean();
    private boolean draining;

    Watches(
            Reads reads,
            QueryNode node,
            Definitions definitions,
            RekindleConfig config,
            Drain drain,
            MeterRegistry metrics) {
        this.reads = reads;
        this.engine = node.engine();
        this.limits = config.watch();
        if (limits.maxPerNode() < 0
                || limits.maxPerUser() < 0
                || limits.heartbeat().toSeconds() < 1) {
            throw new ConfigurationException(
                    "The limits under rekindle.watch cannot be negative, and its heartbeat must be at least 1s.");
        }
        metrics.gaugeMapSize("rekindle.watches", Tags.empty(), users);
        definitions.watch(catalog -> sweepSoon());
        drain.include(() -> CompletableFuture.runAsync(this::endAll, thread));
        thread.scheduleWithFixedDelay(this::sweepSoon, SWEEP.toMillis(), SWEEP.toMillis(), MILLISECONDS);
    }

    public static void checkRequestSize(int bytes) {
        if (bytes > MAX_REQUEST) {
            throw new RekindleException(
                    ErrorCode.REQUEST_TOO_LARGE,
                    "A request to watch may have %d bytes. Save a longer query, and watch it by name."
                            .formatted(MAX_REQUEST));
        }
    }

    /**
     * Watches until cancelled, or until it ends the subscriber.
     *
     * @param known the ETag of the result that the client has, or empty
     */
    public void open(Login login, Ask ask, String known, Subscriber subscriber, Cancellation cancellation) {
        Watch watch = new Watch(this, login, ask, known, subscriber);
        thread.execute(watch::start);
        cancellation.onCancel(reason -> thread.execute(watch::close));
    }

    Duration heartbeat() {
        return limits.heartbeat();
    }

    void admit(Watch watch, String user) {
        if (draining) {
            throw Drain.refusal();
        }
        if (counts.count(user) >= limits.maxPerUser()) {
            throw new RekindleException(
                    ErrorCode.RATE_LIMITED, "You may have at most " + limits.maxPerUser() + " watches on a node.");
        }
        if (users.size() >= limits.maxPerNode()) {
            throw new RekindleException(
                    ErrorCode.OVERLOADED, "This node has its limit of " + limits.maxPerNode() + " watches.");
        }
        users.put(watch, user);
        counts.add(user);
    }

    void dismiss(Watch watch) {
        Optional.ofNullable(users.remove(watch)).ifPresent(counts::remove);
    }

    WatchedKey join(Watch watch, String source, CacheKey key, Duration firstPause) {
        tracked(source).map(TrackedSource::ledger).filter(observed::add).ifPresent(this::observe);
        WatchedKey watched = keys.computeIfAbsent(key, unused -> new WatchedKey(key, thread, firstPause));
        watched.members.add(watch);
        return watched;
    }

    void leave(Watch watch, WatchedKey watched) {
        watched.members.remove(watch);
        if (watched.members.isEmpty()) {
            keys.remove(watched.key, watched);
        }
    }

    /** Whether the fill's result would be a hit now. */
    boolean isCurrent(Request request, FillToken token) {
        return engine.isCurrent(request, token);
    }

    private Optional<TrackedSource> tracked(String source) {
        try {
            return Optional.of(engine.tracked(source));
        } catch (RekindleException removed) {
            return Optional.empty();
        }
    }

    private void observe(Ledger ledger) {
        ledger.observe(new Ledger.Observer() {
            @Override
            public void ruled(Verdict verdict) {
                WatchedKey watched = keys.get(verdict.key());
                if (watched != null && verdict.status() != Verdict.Status.ADMITTED) {
                    thread.execute(watched::wake);
                }
            }

            @Override
            public void cleared() {
                sweepSoon();
            }
        });
    }

    /** A watch never finishes by itself, and its client can resume it on another node. */
    private void endAll() {
        draining = true;
        List.copyOf(users.keySet()).forEach(watch -> watch.end(Drain.refusal()));
    }

    private void sweepSoon() {
        if (sweepWanted.compareAndSet(false, true)) {
            thread.execute(() -> {
                sweepWanted.set(false);
                List.copyOf(users.keySet()).forEach(Watch::review);
            });
        }
    }
}
