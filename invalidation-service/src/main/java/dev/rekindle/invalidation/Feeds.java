package dev.rekindle.invalidation;

import java.time.InstantSource;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import com.google.common.base.Ticker;
/** Chooses the feed for each kind of tracking. */
@Singleton
class Feeds {
    private final Ticker ticker;
    private final MeterRegistry metrics;

    Feeds(Ticker ticker, MeterRegistry metrics) {
        this.ticker = ticker;
        this.metrics = metrics;
    }

    /** It may block. A failure ends the epoch, and is reported as the source's problem. */
    Feed open(Feed.Host host) {
        return switch (host.source().tracking().kind()) {
            case PROBE -> probes(host);
            case EVENTS, TIMER -> Feed.NONE;
            case STREAM -> throw new IllegalArgumentException("A streamed source has no feed.");
        };
    }

    private Feed probes(Feed.Host host) {
        return new ProbeFeed(host, new SourceProber(host::source, metrics), ticker, InstantSource.system());
    }
}
