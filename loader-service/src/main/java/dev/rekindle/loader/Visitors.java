package dev.rekindle.loader;

import dev.rekindle.access.Replay;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.history.HistoryEntry;
import dev.rekindle.catalog.history.Reader;
import dev.rekindle.catalog.history.Timeline;
import dev.rekindle.core.Labels;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.Asker;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import dev.rekindle.warming.Order;
import dev.rekindle.warming.Past;
import dev.rekindle.warming.Sighting;
import dev.rekindle.warming.Visitor;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Puts the query log and the history in the planner's terms, and its orders back in terms of callers' present rights. */
@Singleton
class Visitors {
    private static final int MAX_DROPS_IN_A_SLOT = 30;

    private final Definitions definitions;
    private final Replay replay;

    Visitors(Definitions definitions, Replay replay) {
        this.definitions = definitions;
        this.replay = replay;
    }

    /** Never blocks, since the log carries each caller's claims. */
    Sighting of(Event.Reads reads, Event.Asked asked) {
        Query query = Objects.requireNonNullElse(asked.query(), reads.query());
        List<Asker> askers = asked.askers().stream().map(Event.AskedBy::asker).toList();
        return new Sighting(
                asked.subject(),
                reads.key(),
                query,
                askers.stream().map(Visitors::visitor).toList(),
                () -> askers.stream()
                        .flatMap(asker -> new Replay(definitions::current, name -> Optional.ofNullable(asker.claims()))
                                .request(query, reader(visitor(asker))).stream())
                        .findFirst()
                        .map(Request::restrictions),
                asked.usage().runs() == 0
                        ? 0
                        : asked.usage().sourceMicros() / 1e3 / asked.usage().runs());
    }

    /** Blocks. Empty if the entry is not to be warmed. */
    Optional<Past> of(HistoryEntry entry) {
        if (!mayBeCached(entry)) {
            return Optional.empty();
        }
        return replay.request(entry)
                .map(request -> new Past(
                        new Sighting(
                                entry.id(),
                                new CacheKey(entry.key()),
                                entry.query(),
                                entry.readers().stream()
                                        .map(reader -> new Visitor(
                                                reader.login(), reader.settings(), reader.saved(), reader.claimed()))
                                        .toList(),
                                () -> Optional.of(request.restrictions()),
                                entry.cost().micros() / 1e3),
                        entry.reads(),
                        entry.usage().hits(),
                        moments(entry.demand(), 1),
                        moments(entry.dropped(), MAX_DROPS_IN_A_SLOT),
                        entry.usage().reads() == 0));
    }

    /** Blocks, and throws if this node cannot confirm that its rights are current. */
    Optional<Request> requestFor(Order order) {
        Request first = null;
        for (Visitor visitor : order.visitors()) {
            Request request = replay.request(order.query(), reader(visitor))
                    .filter(allowed ->
                            allowed.query().source().equals(order.query().source()))
                    .orElse(null);
            if (request != null && request.restrictions().equals(order.access())) {
                return Optional.of(request);
            }
            first = first == null ? request : first;
        }
        return Optional.ofNullable(first);
    }

    /** Some reasons for a bypass say nothing of the query. */
    private static boolean mayBeCached(HistoryEntry entry) {
        HistoryEntry.Bypass bypass = entry.cost().bypass();
        return bypass == null
                || bypass.reason().equals(Labels.of(Cacheability.Reason.NOT_TRACKING))
                || bypass.reason().equals(Labels.of(Cacheability.Reason.SHADOW))
                || (bypass.reason().equals(Labels.of(Cacheability.Reason.SWITCHED_OFF))
                        && entry.usage().spared() > 0);
    }

    private static List<Long> moments(Timeline timeline, int mostInASlot) {
        List<Long> moments = new ArrayList<>();
        for (int i = 0; i < timeline.size(); i++) {
            moments.addAll(Collections.nCopies(
                    Math.min(mostInASlot, timeline.count(i)), timeline.start(i).toEpochMilli()));
        }
        return moments;
    }

    private static Visitor visitor(Asker asker) {
        return new Visitor(asker.login(), asker.settings(), asker.saved(), asker.claims() != null);
    }

    private static Reader reader(Visitor visitor) {
        return new Reader(visitor.login(), visitor.settings(), visitor.saved(), visitor.claimed(), 0, 0, 0, 0);
    }
}
