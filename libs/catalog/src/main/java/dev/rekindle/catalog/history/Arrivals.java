package dev.rekindle.catalog.history;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.Labels;
import dev.rekindle.core.coherence.Drop;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.Asker;
import dev.rekindle.core.query.Usage;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Events that are yet to be written to the history, added up in memory. It is not thread-safe. */
public final class Arrivals {
    private static final int DROP_WEIGHT = 200;

    /** Each sender's last event that the history had counted when these began, and the last that is counted here. */
    final Map<String, Long> before;

    final Map<String, Long> after = new HashMap<>();
    final Map<Origin, Part> parts = new HashMap<>();
    final Map<String, Claimed> claims = new HashMap<>();

    record Origin(String source, String edition) {}

    record Claimed(Asker.Claims claims, long seen, long revision) {}

    static final class Part {
        final Map<String, HistoryEntry> entries = new HashMap<>();
        final Map<String, Timeline> dropsByKey = new HashMap<>();
        final Map<Long, Usage> usageByDay = new HashMap<>();
        final Map<Long, Map<String, Long>> dropsByDay = new HashMap<>();
        long weight;
    }

    Arrivals(Map<String, Long> before) {
        this.before = before;
    }

    /** Ignores a report that has been counted, or that is from a version which kept no history. */
    public void add(Event.QueriesRead log, Instant at) {
        Event.Report report = log.report();
        if (report == null || !isNew(report.sender(), report.sequence())) {
            return;
        }
        Part part = partOf(log.source(), log.edition());
        Usage usage = report.unlisted();
        for (Event.Reads reads : log.queries()) {
            Event.Asked asked = requireNonNull(reads.asked());
            usage = usage.plus(asked.usage());
            part.weight += part.entries.containsKey(asked.subject()) ? 0 : reads.weight();
            part.entries.merge(asked.subject(), HistoryEntry.of(reads, asked, at), HistoryEntry::then);
            asked.askers().forEach(by -> noteClaims(by.asker(), at));
        }
        part.usageByDay.merge(dayOf(at), usage, Usage::plus);
    }

    /** {@code edition} is the source's present one. */
    public void add(Event.Verdicts ruling, String edition, Instant at) {
        List<Verdict> drops = ruling.verdicts().stream()
                .filter(verdict -> verdict.cause() != null)
                .toList();
        String sender = ruling.source() + "@" + ruling.epoch().openedAt();
        if (drops.isEmpty() || !isNew(sender, ruling.sequence())) {
            return;
        }
        Part part = partOf(ruling.source(), edition);
        for (Verdict verdict : drops) {
            Drop drop = requireNonNull(verdict.cause());
            String cause = drop.table() == null
                    ? "(" + Labels.of(drop.kind()) + ")"
                    : drop.table().toString();
            part.weight += part.dropsByKey.containsKey(verdict.key().digest()) ? 0 : DROP_WEIGHT;
            part.dropsByKey.merge(verdict.key().digest(), Timeline.of(at, 1), Timeline::plus);
            part.dropsByDay.computeIfAbsent(dayOf(at), day -> new HashMap<>()).merge(cause, 1L, Long::sum);
        }
    }

    /** Forgets what belongs to any other edition of the source, or with null, to any. */
    public void keepOnly(String source, @Nullable String edition) {
        parts.keySet()
                .removeIf(origin ->
                        origin.source().equals(source) && !origin.edition().equals(edition));
    }

    public boolean isEmpty() {
        return after.isEmpty();
    }

    /** Roughly how many bytes it holds. */
    public long weight() {
        return parts.values().stream().mapToLong(part -> part.weight).sum();
    }

    /** For the events that follow these, once these have been written. */
    public Arrivals next() {
        Map<String, Long> counted = new HashMap<>(before);
        counted.putAll(after);
        return new Arrivals(counted);
    }

    static long dayOf(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay();
    }

    Part partOf(String source, String edition) {
        return parts.computeIfAbsent(new Origin(source, edition), origin -> new Part());
    }

    private boolean isNew(String sender, long sequence) {
        if (sequence <= after.getOrDefault(sender, before.getOrDefault(sender, -1L))) {
            return false;
        }
        after.put(sender, sequence);
        return true;
    }

    private void noteClaims(Asker asker, Instant at) {
        if (asker.claims() != null) {
            claims.put(asker.login(), new Claimed(asker.claims(), at.getEpochSecond(), asker.revision()));
        }
    }
}
