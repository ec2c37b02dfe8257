package dev.rekindle.catalog.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.rekindle.core.Labels;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import dev.rekindle.core.query.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one query under one access.
 *
 * @param id outlasts changes to the source's definitions, which give a screened query another key
 * @param shape the same for queries that differ only in their literals and parameters
 * @param key the digest of its latest cache key
 * @param query before screening, with the settings that the source was given
 * @param readers a few of its callers, the latest first
 * @param usage since the entry was made
 * @param asked the reads that Rekindle served
 * @param dropped when a change ended its result
 */
public record HistoryEntry(
        String id,
        String shape,
        String key,
        Query query,
        List<Reader> readers,
        Usage usage,
        Cost cost,
        Timeline asked,
        Imported imported,
        Timeline dropped) {
    private static final int MAX_READERS = 8;

    /**
     * What one run takes, with recent ones counting most. Zero is unknown.
     *
     * @param bypass why it last ran uncached, unless it has been cached since
     */
    public record Cost(
            long micros, long resultBytes, @Nullable Bypass bypass) {
        private Cost then(Cost later, boolean wasCached) {
            return new Cost(
                    micros == 0 || later.micros == 0 ? Math.max(micros, later.micros) : (micros + later.micros) / 2,
                    later.resultBytes == 0 ? resultBytes : later.resultBytes,
                    later.bypass != null || wasCached ? later.bypass : bypass);
        }
    }

    /** As {@link Cacheability.Bypass}, with the reason's label, which any version can read. */
    public record Bypass(String reason, String explanation) {
        public static Bypass of(Cacheability.Bypass bypass) {
            return new Bypass(Labels.of(bypass.reason()), bypass.explanation());
        }
    }

    /** Reads that an imported log showed, with their times or without. */
    public record Imported(Timeline dated, long undated) {
        public static final Imported NONE = new Imported(Timeline.EMPTY, 0);

        public long total() {
            return dated.total() + undated;
        }
    }

    /** An entry for one caller's reads in a log. */
    public static HistoryEntry imported(
            String id, String shape, CacheKey key, Request request, Cost cost, Imported reads, Instant now) {
        Timeline dated = reads.dated();
        Instant last = dated.size() == 0 ? now : dated.start(dated.size() - 1);
        return new HistoryEntry(
                id,
                shape,
                key.digest(),
                request.query(),
                List.of(Reader.of(requireNonNull(request.asker()), 0, reads.total(), last)),
                Usage.NONE,
                cost,
                Timeline.EMPTY,
                reads,
                Timeline.EMPTY);
    }

    static HistoryEntry of(Event.Reads reads, Event.Asked asked, Instant at) {
        Usage usage = asked.usage();
        Bypass bypass = asked.bypass() == null ? null : Bypass.of(asked.bypass());
        return new HistoryEntry(
                asked.subject(),
                asked.shape(),
                reads.key().digest(),
                requireNonNullElse(asked.query(), reads.query()),
                asked.askers().stream()
                        .map(by -> Reader.of(by.asker(), by.reads(), 0, at))
                        .toList(),
                usage,
                new Cost(usage.runs() == 0 ? 0 : usage.sourceMicros() / usage.runs(), asked.resultBytes(), bypass),
                Timeline.of(at, usage.reads()),
                Imported.NONE,
                Timeline.EMPTY);
    }

    public String source() {
        return query.source();
    }

    /** Every read whose time is known, served or imported. */
    public Timeline demand() {
        return asked.plus(imported.dated());
    }

    public long reads() {
        return usage.reads() + imported.total();
    }

    public Instant lastRead() {
        return Instant.ofEpochSecond(
                readers.stream().mapToLong(Reader::last).max().orElse(0));
    }

    /** With later reads. Imported ones may be those that it has already, so they are not added up. */
    HistoryEntry then(HistoryEntry later) {
        Imported both = new Imported(
                imported.dated().max(later.imported.dated()), Math.max(imported.undated(), later.imported.undated()));
        return merge(later, both, Math::max);
    }

    /** With other reads from the same log. */
    HistoryEntry beside(HistoryEntry other) {
        Imported both = new Imported(
                imported.dated().plus(other.imported.dated()), imported.undated() + other.imported.undated());
        return merge(other, both, Long::sum);
    }

    private HistoryEntry merge(HistoryEntry later, Imported both, LongBinaryOperator imports) {
        Map<List<?>, Reader> all = new LinkedHashMap<>();
        for (Reader reader : Iterables.concat(later.readers, readers)) {
            all.merge(reader.identity(), reader, (first, second) -> first.plus(second, imports));
        }
        return new HistoryEntry(
                id,
                shape,
                later.key,
                query,
                all.values().stream()
                        .sorted(Comparator.comparingLong(Reader::last).reversed())
                        .limit(MAX_READERS)
                        .toList(),
                usage.plus(later.usage),
                cost.then(later.cost, later.usage.reads() > 0),
                asked.plus(later.asked),
                both,
                dropped.plus(later.dropped));
    }

    HistoryEntry withDrops(Timeline more) {
        return new HistoryEntry(id, shape, key, query, readers, usage, cost, asked, imported, dropped.plus(more));
    }

    HistoryEntry without(Predicate<Reader> forgotten) {
        List<Reader> kept = readers.stream().filter(forgotten.negate()).toList();
        return new HistoryEntry(id, shape, key, query, kept, usage, cost, asked, imported, dropped);
    }

    /** An old log's rhythm is worth having, so imported reads are cut off from their own end. */
    HistoryEntry within(Duration retention) {
        Instant time = lastRead().minus(retention);
        Timeline dated = imported.dated();
        Imported recent = dated.size() == 0
                ? imported
                : new Imported(dated.since(dated.start(dated.size() - 1).minus(retention)), imported.undated());
        return new HistoryEntry(
                id, shape, key, query, readers, usage, cost, asked.since(time), recent, dropped.since(time));
    }

    Set<String> users() {
        return readers.stream()
                .flatMap(reader -> Stream.of(reader.login(), reader.user()))
                .collect(Collectors.toSet());
    }

    @Override
    public String toString() {
        return id;
    }
}
