package dev.rekindle.cluster.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.formats.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads other systems' topics from the moment of its first {@link #catchUp}, and those that appear later from their
 * start. It joins no group and resumes nothing: once it may have missed a record it fails for good, and its owner drops
 * everything and starts another.
 */
public final class TopicReader implements AutoCloseable {
    private static final Duration DISCOVERY = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofSeconds(10);

    /** Starting afresh is then the quicker way back to hits, and compaction may have thinned out the backlog. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final String KAFKA_ATTRIBUTE_PREFIX = "ce_";
    private static final byte[] NOTHING = {};

    private final Set<String> own;
    private final Handler handler;
    private final Admin admin;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<String, Uuid> topicIds = new HashMap<>();
    private final Set<TopicPartition> partitions = new HashSet<>();
    private @Nullable Long discoveredAt;

    // These three are shared with the consuming thread, under this object's lock.
    private final Map<TopicPartition, Long> handled = new HashMap<>();
    private final Map<TopicPartition, Long> unassigned = new HashMap<>();
    private @Nullable RekindleException failure;

    public interface Handler {
        boolean wants(String topic);

        /** Those that it wants by name, so that being refused one is noticed. They need not exist. */
        Set<String> named();

        /** Called from one thread. The records count as read when it returns. */
        void read(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records);
    }

    TopicReader(String name, Map<String, Object> connection, Set<String> own, Handler handler) {
        this.own = own;
        this.handler = handler;
        Map<String, Object> settings = new HashMap<>(connection);
        settings.putAll(Map.of(
                "auto.offset.reset",
                "none",
                "enable.auto.commit",
                false,
                "allow.auto.create.topics",
                false,
                // An aborted record can only drop too much, and an open transaction must not hide those behind it.
                "isolation.level",
                "read_uncommitted",
                "max.poll.records",
                2_000,
                "fetch.max.bytes",
                4 << 20,
                "fetch.max.wait.ms",
                200,
                "receive.buffer.bytes",
                -1));
        settings.remove("group.id");
        this.consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        this.admin = Admin.create(settings);
        Threads.start("topics-" + name, this::consume);
    }

    public static Message messageOf(ConsumerRecord<byte[], byte[]> record) {
        Map<String, String> headers = new HashMap<>();
        for (Header header : record.headers()) {
            String name = Ascii.toLowerCase(header.key());
            if ((name.startsWith(KAFKA_ATTRIBUTE_PREFIX) || name.equals(Message.CONTENT_TYPE))
                    && header.value() != null) {
                headers.put(name.replace('_', '-'), new String(header.value(), UTF_8));
            }
        }
        return new Message(headers, record.key(), record.value() == null ? NOTHING : record.value());
    }

    /**
     * Returns once every record that the topics held at this call has been read. For one thread at a time.
     *
     * @throws RekindleException if it cannot be, now or ever
     */
    public void catchUp() throws InterruptedException {
        try {
            long now = System.nanoTime();
            boolean first = discoveredAt == null;
            Set<TopicPartition> found = Set.of();
            if (discoveredAt == null || now - discoveredAt > DISCOVERY.toNanos()) {
                discoveredAt = now;
                found = discover();
            }
            Map<TopicPartition, Long> ends = Maps.transformValues(
                    admin.listOffsets(Maps.toMap(partitions, unused -> OffsetSpec.latest()))
                            .all()
                            .get(),
                    ListOffsetsResult.ListOffsetsResultInfo::offset);
            assign(Maps.toMap(found, partition -> first ? ends.getOrDefault(partition, 0L) : 0L));
            await(ends);
        } catch (ExecutionException e) {
            throw fail(
                    "Its topics cannot be read: " + Throwables.getRootCause(e).getMessage(), e);
        }
    }

    @Override
    public void close() {
        fail("Its topics are no longer read.", null);
        admin.close(Duration.ZERO);
    }

    /** Returns the partitions that are new. */
    private Set<TopicPartition> discover() throws InterruptedException, ExecutionException {
        Set<String> names = new HashSet<>(handler.named());
        admin.listTopics().names().get().stream().filter(handler::wants).forEach(names::add);
        names.removeAll(own);
        Map<String, Uuid> present = new HashMap<>();
        Set<TopicPartition> found = new HashSet<>();
        for (KafkaFuture<TopicDescription> described :
                admin.describeTopics(names).topicNameValues().values()) {
            try {
                TopicDescription topic = described.get();
                present.put(topic.name(), topic.topicId());
                topic.partitions().forEach(part -> found.add(new TopicPartition(topic.name(), part.partition())));
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        topicIds.forEach((name, id) -> {
            if (!id.equals(present.get(name))) {
                throw fail("The topic %s was deleted.".formatted(name), null);
            }
        });
        topicIds.putAll(present);
        found.removeAll(partitions);
        partitions.addAll(found);
        return found;
    }

    private synchronized void assign(Map<TopicPartition, Long> starts) {
        if (!starts.isEmpty()) {
            handled.putAll(starts);
            unassigned.putAll(starts);
            consumer.wakeup();
            notifyAll();
        }
    }

    private synchronized void await(Map<TopicPartition, Long> ends) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (failure == null && ends.entrySet().stream().anyMatch(this::isUnread)) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw fail("Its events came faster than they could be read.", null);
            }
            NANOSECONDS.timedWait(this, left);
        }
        if (failure != null) {
            throw failure;
        }
    }

    private boolean isUnread(Map.Entry<TopicPartition, Long> end) {
        return handled.getOrDefault(end.getKey(), 0L) < end.getValue();
    }

    private void consume() {
        try (consumer) {
            while (takeAssignments()) {
                ConsumerRecords<byte[], byte[]> records = poll();
                records.partitions().forEach(partition -> handler.read(partition, records.records(partition)));
                synchronized (this) {
                    records.nextOffsets().forEach((partition, next) -> handled.put(partition, next.offset()));
                    notifyAll();
                }
            }
        } catch (InvalidOffsetException e) {
            fail("Kafka deleted records of %s before they were read.".formatted(e.partitions()), e);
        } catch (InterruptedException | RuntimeException | Error e) {
            fail("Its topics cannot be read: " + (e instanceof KafkaException ? e.getMessage() : e.getClass()), e);
        }
    }

    private ConsumerRecords<byte[], byte[]> poll() {
        try {
            return consumer.poll(POLL);
        } catch (WakeupException somethingToDo) {
            return ConsumerRecords.empty();
        }
    }

    /** Returns false once it is time to stop. */
    private synchronized boolean takeAssignments() throws InterruptedException {
        while (failure == null && handled.isEmpty()) {
            wait();
        }
        if (!unassigned.isEmpty()) {
            consumer.assign(Set.copyOf(handled.keySet()));
            unassigned.forEach(consumer::seek);
            unassigned.clear();
        }
        return failure == null;
    }

    private synchronized RekindleException fail(String reason, @Nullable Throwable cause) {
        RekindleException first = failure;
        if (first == null) {
            first = new RekindleException(
                    ErrorCode.SOURCE_UNAVAILABLE, ErrorCode.SOURCE_UNAVAILABLE.sqlState(), reason, cause);
            failure = first;
            consumer.wakeup();
            notifyAll();
        }
        return first;
    }
}
