package dev.rekindle.cluster.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rekindle.cluster.Deployment;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/**
 * Deletes the records on the topics that can hold SQL or values. A reader that had not reached them loses them, which
 * costs only speed: a lost ticket is never admitted, and everything is dropped after a gap in the changes or the rulings.
 */
final class RecordDeletion {
    private static final List<Topic> HOLDING_VALUES =
            List.of(Topic.CHANGES, Topic.TICKETS, Topic.INVALIDATIONS, Topic.QUERIES, Topic.DEAD_LETTERS);

    /** Lets readers that are keeping up get past the records first. */
    private static final Duration HEAD_START = Duration.ofMillis(200);

    private RecordDeletion() {}

    static void run(Admin admin, Deployment deployment) throws InterruptedException, ExecutionException {
        List<String> names =
                HOLDING_VALUES.stream().map(topic -> topic.nameIn(deployment)).toList();
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        admin.describeTopics(names)
                .allTopicNames()
                .get()
                .forEach((name, topic) -> topic.partitions()
                        .forEach(partition ->
                                ends.put(new TopicPartition(name, partition.partition()), OffsetSpec.latest())));
        Map<TopicPartition, RecordsToDelete> doomed = new HashMap<>();
        admin.listOffsets(ends)
                .all()
                .get()
                .forEach((partition, end) -> doomed.put(partition, RecordsToDelete.beforeOffset(end.offset())));
        MILLISECONDS.sleep(HEAD_START.toMillis());
        admin.deleteRecords(doomed).all().get();
    }
}
