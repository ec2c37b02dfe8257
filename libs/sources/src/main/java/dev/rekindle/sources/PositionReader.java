package dev.rekindle.sources;

import com.google.common.base.Stopwatch;
import dev.rekindle.core.query.Source;
import dev.rekindle.sources.wire.Link;
import java.time.Duration;
import java.util.List;

/** Reads the position of the source's log, and its session defaults. A replica's position is that of its primary, if one is given. */
final class PositionReader {
    private static final Duration NAMES_INTERVAL = Duration.ofSeconds(10);

    private final Link link;
    private final Replica replica;
    private final Stopwatch sinceNames = Stopwatch.createUnstarted();
    private volatile List<String> unmatched = List.of();
    private long lastReload;

    /** {@code answering} is the server that runs queries, as {@link SourceSettings#server} names it. */
    record Reading(Source.Position position, String answering) {}

    /** No query may be able to hold up the link. */
    PositionReader(Link link, Replica replica) {
        this.link = link;
        this.replica = replica;
    }

    Reading read(SourceSettings settings) {
        if (!settings.neverStore().isEmpty()
                && (!sinceNames.isRunning() || sinceNames.elapsed().compareTo(NAMES_INTERVAL) > 0)) {
            sinceNames.reset().start();
            unmatched = link.use(settings.address(), session -> UnmatchedNames.in(settings.neverStore(), session));
        }
        ServerState own = link.use(settings.address(), ServerState::of);
        // Each server process has its own time for the last reload, and a pooler hands out several.
        lastReload = Math.max(lastReload, own.reloadedAt());
        String defaults = own.defaults() + lastReload;
        ServerState logging = own;
        if (own.standby() && !settings.hasOneAddress()) {
            logging = replica.primaryOf(own, link, settings);
            // What was filled just before the replica was found to have strayed may be from another history.
            defaults += logging.defaults() + replica.strayings();
        }
        return new Reading(
                new Source.Position(settings.server(logging.run()), logging.log(), defaults, own.clock()),
                settings.server(own.run()));
    }

    /** As {@link UnmatchedNames} last found them. */
    List<String> unmatched() {
        return unmatched;
    }
}
