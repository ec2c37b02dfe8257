package dev.rekindle.invalidation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.cluster.kafka.TopicReader;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.Witness;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.tracking.Tracking;
import dev.rekindle.runtime.SourceDefinition;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds an epoch from the source's producers. Whenever events may have been missed, because the topics could not be read,
 * the mapping changed or a producer fell silent, it drops every result before it counts as caught up again.
 */
final class ProducerFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(ProducerFeed.class);
    private static final Duration REST = Duration.ofMillis(500);

    private final Supplier<SourceDefinition> source;
    private final MappedTopics.Sink sink;
    private final KafkaEvents kafka;
    private final Ticker ticker;
    private volatile MappedTopics topics;
    private @Nullable TopicReader reader;
    private @Nullable Thread alone;
    private boolean closed;
    private boolean gap;

    ProducerFeed(Supplier<SourceDefinition> source, MappedTopics.Sink sink, KafkaEvents kafka, Ticker ticker) {
        this.source = source;
        this.sink = sink;
        this.kafka = kafka;
        this.ticker = ticker;
        this.topics = new MappedTopics(source.get(), sink, ticker, InstantSource.system());
    }

    @Override
    public List<Witness> catchUp() throws InterruptedException {
        read();
        Optional<String> silence = problem(Liveness::silence);
        gap |= silence.isPresent();
        Optional<String> problem = silence.or(() -> problem(Liveness::backlog));
        if (problem.isPresent()) {
            throw new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, problem.get());
        }
        closeGap();
        return List.of();
    }

    @Override
    public void heard(Event event) {
        if (event instanceof Event.ProducerHeard pulse) {
            topics.heardOverHttp(pulse);
        }
    }

    /** Where a source's freshness rests on something else, its topics are read all the same, but hold nothing up. */
    synchronized void followUnlessGating() {
        SourceDefinition now = source.get();
        if (alone == null
                && !closed
                && !now.producers().isEmpty()
                && now.tracking().kind() != Tracking.Kind.EVENTS) {
            gap = true;
            alone = Threads.start("producers-" + now.name(), this::follow);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        closeReader();
        Optional.ofNullable(alone).ifPresent(Thread::interrupt);
    }

    private void follow() {
        String reported = "";
        try {
            while (true) {
                try {
                    read();
                    closeGap();
                    reported = "";
                } catch (RekindleException e) {
                    if (!e.getMessage().equals(reported) && e.code() != ErrorCode.CANCELLED) {
                        LOG.warn(
                                "Source {} misses its producers' events: {}",
                                source.get().name(),
                                e.getMessage());
                    }
                    reported = e.getMessage();
                }
                MILLISECONDS.sleep(REST.toMillis());
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private void read() throws InterruptedException {
        SourceDefinition now = source.get();
        if (!now.producers().equals(topics.producers())) {
            closeReader();
            topics = new MappedTopics(now, sink, ticker, InstantSource.system());
            gap = true;
        }
        if (topics.named().isEmpty()
                && now.producers().stream().allMatch(one -> one.topics().isEmpty())) {
            return;
        }
        try {
            openReader(now.name()).catchUp();
        } catch (RuntimeException e) {
            closeReader();
            gap = true;
            throw e instanceof RekindleException known
                    ? known
                    : new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, "Its topics cannot be read: " + e);
        }
    }

    private Optional<String> problem(Function<Liveness, Optional<String>> kind) {
        return topics.livenesses().map(kind).flatMap(Optional::stream).findFirst();
    }

    private void closeGap() {
        if (gap) {
            sink.accept(Event.Announcement.everythingIn(source.get().name()));
            gap = false;
        }
    }

    private synchronized TopicReader openReader(String name) {
        if (closed) {
            throw new RekindleException(ErrorCode.CANCELLED, "The epoch has ended.");
        }
        if (reader == null) {
            reader = kafka.reader(name, topics);
        }
        return reader;
    }

    private synchronized void closeReader() {
        Optional.ofNullable(reader).ifPresent(TopicReader::close);
        reader = null;
    }
}
