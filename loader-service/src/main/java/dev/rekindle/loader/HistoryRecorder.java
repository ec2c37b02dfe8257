package dev.rekindle.loader;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.catalog.history.Arrivals;
import dev.rekindle.catalog.history.History;
import dev.rekindle.catalog.jobs.Worker;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.cluster.kafka.KafkaEvents;
import dev.rekindle.cluster.kafka.Topic;
import dev.rekindle.core.Threads;
import dev.rekindle.core.event.Event;
import dev.rekindle.runtime.DefinedSources;
import dev.rekindle.runtime.Inbox;
import dev.rekindle.runtime.SourceDefinition;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the query log and the matcher's drops to the history.
 *
 * <p>One loader does it at a time. It reads both topics from their start, since the history knows which events it has
 * counted. Should two believe that it is their turn, the second write is refused, and its loader begins again. While the
 * repository is down or slow, events wait on the topics.
 */
@Startup
@Singleton
class HistoryRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryRecorder.class);
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration MIN_PAUSE = Duration.ofSeconds(2);
    private static final Duration MAX_PAUSE = Duration.ofMinutes(1);
    private static final Duration PRUNE = Duration.ofHours(1);
    private static final Duration LAST_READS = Duration.ofSeconds(2);

    /** Each write is followed by a pause this many times as long, so that writing takes little from anything else. */
    private static final int PAUSE_FACTOR = 30;

    private static final int PAUSE_FACTOR_WHEN_FULL = 5;
    private static final long MEMORY = 8 << 20;

    private final History history;
    private final KafkaEvents events;
    private final Inbox inbox;
    private final Worker worker;
    private final Map<String, String> editions = new ConcurrentHashMap<>();
    private final Set<String> unaligned = ConcurrentHashMap.newKeySet();
    private final Thread thread;
    private volatile boolean closed;
    private boolean failing;

    /** Guarded by this, as are its contents unless they are being written. */
    private @Nullable Arrivals arrivals;

    HistoryRecorder(History history, KafkaEvents events, Inbox inbox, Worker worker, DefinedSources sources) {
        this.history = history;
        this.events = events;
        this.inbox = inbox;
        this.worker = worker;
        sources.follow(new Following());
        this.thread = Threads.start("history", this::run);
    }

    /** While the repository is open and this node has its lease. A built-in broker keeps nothing for the next start. */
    void finish(@Observes @Priority(1) ShutdownEvent shutdown) {
        closed = true;
        Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(5));
    }

    private void run() {
        while (!closed) {
            if (isOwnTurn() && events.ready().isDone()) {
                attempt(this::record);
            }
            Uninterruptibles.sleepUninterruptibly(failing ? RETRY : POLL);
        }
    }

    private boolean isOwnTurn() {
        return worker.isFirstFor("history");
    }

    private void record() {
        hold(history.arrivals());
        try (Consumer<byte[], byte[]> consumer = events.readFromStart(Topic.QUERIES, Topic.INVALIDATIONS)) {
            Stopwatch sinceWrite = Stopwatch.createStarted();
            Stopwatch sincePrune = Stopwatch.createUnstarted();
            Duration took = Duration.ZERO;
            while (!closed && isOwnTurn() && !isOvertaken()) {
                boolean full = isFull();
                if (full) {
                    Uninterruptibles.sleepUninterruptibly(POLL);
                } else {
                    take(consumer.poll(POLL));
                }
                Duration pause = took.multipliedBy(full ? PAUSE_FACTOR_WHEN_FULL : PAUSE_FACTOR);
                if (sinceWrite.elapsed().compareTo(Comparators.min(MAX_PAUSE, Comparators.max(MIN_PAUSE, pause)))
                        >= 0) {
                    sinceWrite.reset().start();
                    boolean written = attempt(() -> {
                        write();
                        tidy(sincePrune);
                    });
                    took = written ? sinceWrite.elapsed() : Duration.ZERO;
                    sinceWrite.reset().start();
                }
            }
            if (closed) {
                takeLast(consumer);
            }
            write();
        } finally {
            hold(null);
        }
    }

    /** Nodes that are stopping too have a report or two still to send. */
    private void takeLast(Consumer<byte[], byte[]> consumer) {
        Uninterruptibles.sleepUninterruptibly(POLL);
        Stopwatch waited = Stopwatch.createStarted();
        Map<TopicPartition, Long> ends;
        try {
            ends = consumer.endOffsets(consumer.assignment(), RETRY);
            while (waited.elapsed().compareTo(LAST_READS) < 0
                    && ends.entrySet().stream()
                            .anyMatch(end -> consumer.position(end.getKey(), RETRY) < end.getValue())) {
                take(consumer.poll(POLL));
            }
        } catch (KafkaException unreachable) {
            LOG.debug("The last reads stay on their topic.");
        }
    }

    private void take(ConsumerRecords<byte[], byte[]> records) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            inbox.own(record).ifPresent(event -> take(event, Instant.ofEpochMilli(record.timestamp())));
        }
    }

    private synchronized void take(Event event, Instant at) {
        String edition = editions.get(event.source());
        if (arrivals != null && event instanceof Event.QueriesRead log) {
            arrivals.add(log, at);
        } else if (arrivals != null && edition != null && event instanceof Event.Verdicts verdicts) {
            arrivals.add(verdicts, edition, at);
        }
    }

    /** A change of edition must not wait for the repository, so the arrivals are out of its reach meanwhile. */
    private void write() {
        Arrivals due = hold(null);
        Arrivals next = due;
        try {
            if (due != null && !due.isEmpty()) {
                next = history.add(due) ? due.next() : null;
            }
        } finally {
            hold(next);
        }
    }

    private void tidy(Stopwatch sincePrune) {
        for (String source : List.copyOf(unaligned)) {
            String edition = editions.get(source);
            history.align(source);
            synchronized (this) {
                if (Objects.equals(edition, editions.get(source))) {
                    unaligned.remove(source);
                }
            }
        }
        Duration period = Comparators.min(PRUNE, history.limits().retention());
        if (!sincePrune.isRunning() || sincePrune.elapsed().compareTo(period) >= 0) {
            history.prune();
            sincePrune.reset().start();
        }
    }

    /** Returns what it held before. */
    private synchronized @Nullable Arrivals hold(@Nullable Arrivals next) {
        Arrivals before = arrivals;
        arrivals = next;
        if (next != null) {
            unaligned.forEach(source -> next.keepOnly(source, editions.get(source)));
        }
        return before;
    }

    private synchronized boolean isOvertaken() {
        return arrivals == null;
    }

    private synchronized boolean isFull() {
        return arrivals != null && arrivals.weight() > MEMORY;
    }

    private boolean attempt(Runnable step) {
        try {
            step.run();
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !closed) {
                LOG.warn("The history must wait: {}", Database.reason(e));
            }
            failing = true;
        }
        return !failing;
    }

    private synchronized void changed(String source, @Nullable String edition) {
        editions.compute(source, (name, old) -> edition);
        unaligned.add(source);
        hold(arrivals);
    }

    private final class Following implements DefinedSources.Follower {
        @Override
        public void start(SourceDefinition source) {
            changed(source.name(), source.edition());
        }

        @Override
        public void adjust(SourceDefinition source) {}

        @Override
        public void purge(SourceDefinition source, List<String> tables) {
            changed(source.name(), source.edition());
        }

        @Override
        public void stop(String name) {
            changed(name, null);
        }
    }
}
