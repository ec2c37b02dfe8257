package dev.rekindle.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ascii;
import com.google.common.base.Ticker;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.coherence.ResultStore;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import dev.rekindle.core.query.Source;
import dev.rekindle.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** Answers queries from the cache or the source. No method blocks, and failures are {@link RekindleException}s. */
public final class QueryEngine implements AutoCloseable {
    /** Reading more SQL than this would hold up an event loop. */
    private static final int INLINE_SQL = 16 * 1024;

    private static final long KEY_MEMORY = 32L << 20;

    private final Map<String, SourceCache> sources = new TreeMap<>();
    private final Ticker ticker;
    private final EventSink events;
    private final QueryLog log;
    private final Cache<Query, CacheKey> keys = Caffeine.newBuilder()
            .maximumWeight(KEY_MEMORY)
            .weigher((Query query, CacheKey key) -> query.weight())
            .executor(Runnable::run)
            .build();

    /**
     * What this node may hold, in bytes.
     *
     * @param localMemory its own copies of results, with their encodings
     * @param maxResultSize a larger result streams through uncached
     */
    public record Limits(long localMemory, int maxResultSize) {}

    /**
     * Whether a source is being cached.
     *
     * @param lag the age of this node's watermark, if it is inside the bound
     * @param problem if it is not, the cause and its fix
     * @param settled it is being cached, or something is known to prevent that
     */
    public record SourceStatus(
            String name, @Nullable Duration lag, @Nullable String problem, boolean settled) {}

    public QueryEngine(List<TrackedSource> tracked, ResultStore store, EventSink events, Ticker ticker, Limits limits) {
        this.ticker = ticker;
        this.events = events;
        this.log = new QueryLog(events);
        LocalResults results = new LocalResults(limits.localMemory(), store);
        for (TrackedSource source : tracked) {
            SourceCache cache = new SourceCache(source, ticker, events, store, results, limits.maxResultSize());
            sources.put(source.name(), cache);
            cache.sampler.start();
        }
    }

    /** Cancel when the caller leaves. The source's query stops once no caller is waiting for it. */
    public CompletableFuture<Answer> read(Request request, Cancellation cancellation) {
        Query query = request.query();
        if (request.restrictions().isScreened()) {
            throw new RekindleException(ErrorCode.UNSUPPORTED, "Only administrators can run queries.");
        }
        long arrival = ticker.read();
        return keyOf(query).thenCompose(key -> {
            Read read = new Read(source(query.source()), query, key, request.freshness(), cancellation, arrival);
            read.start();
            return read.answer.thenApply(answer -> {
                if (request.warm()) {
                    log.record(query, answer.served());
                }
                return answer;
            });
        });
    }

    /**
     * Fills the query's result within the source's budget for background work. Returns false if there was nothing to
     * do, because it is cached or on its way, or cannot be cached now.
     */
    public CompletableFuture<Boolean> warm(Query query) {
        return keyOf(query).thenCompose(key -> {
            SourceCache cache = source(query.source());
            return cache.store.latest(key).thenCompose(latest -> {
                Fill present = cache.fills.get(key);
                if (latest.filter(cache.ledger::isValid).isPresent()
                        || (present != null && !present.isSpoilt())
                        || cache.progressIfTracking() == null) {
                    return completedFuture(false);
                }
                Fill fill = new Fill(cache, key, query, null);
                return fill.replace(present) ? fill.ended().thenApply(done -> true) : completedFuture(false);
            });
        });
    }

    /** Analyses the query at the source, which may read its join keys there, but does not run it. */
    public CompletableFuture<Explanation> explain(Query query, Cancellation cancellation) {
        return keyOf(query).thenCompose(key -> {
            SourceCache cache = source(query.source());
            CompletableFuture<Cacheability> analysed = new CompletableFuture<>();
            return cache.tracked
                    .source()
                    .run(query, Source.Lane.READER, cancellation, run -> analysed.complete(run.cacheability()))
                    .thenCompose(done -> cache.store.latest(key))
                    .thenApply(latest -> cache.explain(key, latest, analysed.join()));
        });
    }

    /** Where the old rows of updates and deletes would keep the most results, as far as this node has heard. */
    public List<OldRowsWanted> oldRowsWanted(String source) {
        return source(source).drops.oldRowsWanted();
    }

    /** Completes when this node can no longer serve what it drops. Other nodes follow within the staleness bound. */
    public CompletableFuture<Void> invalidate(Event.Announcement announcement) {
        return completedFuture(announcement.source()).thenCompose(name -> {
            SourceCache cache = source(name);
            return events.send(announcement)
                    .thenCompose(sent -> cache.progressIfTracking() == null
                            ? completedFuture(null)
                            : cache.sampler.awaitEvents(ticker.read()));
        });
    }

    public CompletableFuture<CacheKey> keyOf(Query query) {
        CacheKey known = keys.getIfPresent(query);
        if (known != null) {
            return completedFuture(known);
        }
        return CompletableFuture.supplyAsync(
                () -> {
                    CacheKey key =
                            CacheKey.of(query, Statement.parse(query.sql()).normalForm());
                    keys.put(query, key);
                    return key;
                },
                query.sql().length() <= INLINE_SQL ? Runnable::run : ForkJoinPool.commonPool());
    }

    public Set<String> sourceNames() {
        return Collections.unmodifiableSet(sources.keySet());
    }

    public SourceStatus status(String name) {
        SourceCache cache = source(name);
        long now = ticker.read();
        long heardUpTo = cache.ledger.heardUpTo();
        return now - heardUpTo <= cache.tracked.stalenessBound().toNanos()
                ? new SourceStatus(name, Duration.ofNanos(Math.max(0, now - heardUpTo)), null, true)
                : new SourceStatus(
                        name, null, cache.whyNotTracking(), cache.knownProblem().isPresent());
    }

    @Override
    public void close() {
        log.close();
        sources.values().forEach(SourceCache::close);
    }

    private SourceCache source(String name) {
        SourceCache cache = sources.get(name);
        if (cache == null) {
            throw new RekindleException(
                    ErrorCode.UNKNOWN_SOURCE,
                    "There is no source named \"%s\". The sources are: %s."
                            .formatted(Ascii.truncate(name, 80, "..."), String.join(", ", sources.keySet())));
        }
        return cache;
    }
}
