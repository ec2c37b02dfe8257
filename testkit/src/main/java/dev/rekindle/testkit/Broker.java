package dev.rekindle.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A Kafka broker in a process of its own, which keeps its port and data when it is started again. */
public final class Broker implements AutoCloseable {
    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            controller.quorum.voters=1@%2$s
            controller.listener.names=CONTROLLER
            listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s%4$s
            advertised.listeners=PLAINTEXT://%1$s%5$s
            log.dirs=%3$s
            auto.create.topics.enable=false
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            group.initial.rebalance.delay.ms=0
            log.cleaner.dedupe.buffer.size=2097152
            # A killed broker cannot register again until its old session has run out.
            broker.session.timeout.ms=6000
            broker.heartbeat.interval.ms=500
            """;

    private final int port = Ports.free();
    private final Scratch scratch = Scratch.create("kafka");
    private final Cleanup cleanup = Cleanup.register(scratch::close);
    private final List<Proxy> doors = new ArrayList<>();
    private final Program program;

    private Broker(String moreListeners, String moreSettings) {
        this(moreListeners, moreListeners, moreSettings);
    }

    private Broker(String moreListeners, String moreAdvertised, String moreSettings) {
        Path settings = scratch.path().resolve("server.properties");
        String text = SETTINGS.formatted(
                address(), Ports.address(Ports.free()), scratch.path().resolve("data"), moreListeners, moreAdvertised);
        Unchecked.run(() -> Files.writeString(settings, text + moreSettings));
        List<String> arguments =
                List.of("-cp", System.getProperty("java.class.path"), BrokerMain.class.getName(), settings.toString());
        // The broker opens its listener as the last step of starting.
        program = new Program("kafka", Program.java(arguments), Map.of(), () -> Ports.isListening(port));
    }

    public static Broker start() {
        Broker broker = new Broker("", "");
        broker.program.start();
        return broker;
    }

    /** Also listens on that port, for clients with TLS, a certificate from the authority, and the SCRAM-SHA-512 login. */
    public static Broker startSecured(int port, Authority authority, String host, String user, String password) {
        String security = """
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
                sasl.enabled.mechanisms=SCRAM-SHA-512
                listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=%s required;
                listener.name.sasl_ssl.ssl.client.auth=required
                ssl.keystore.type=PEM
                ssl.keystore.location=%s
                ssl.truststore.type=PEM
                ssl.truststore.location=%s
                """.formatted(
                        ScramLoginModule.class.getName(),
                        authority.issue(host, "127.0.0.1").combined(),
                        authority.file());
        Broker broker = new Broker(",SASL_SSL://" + Ports.address(port), security);
        broker.program.start();
        try (Admin admin = Admin.create(broker.clientSettings())) {
            var login = new UserScramCredentialUpsertion(
                    user, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), password);
            Unchecked.run(admin.alterUserScramCredentials(List.of(login)).all()::get);
        }
        return broker;
    }

    /** Each door is a proxy with a listener of its own, so that a client that starts there stays there. */
    static Broker startWithDoors(int count) {
        List<Proxy> doors = new ArrayList<>();
        StringBuilder listeners = new StringBuilder();
        StringBuilder advertised = new StringBuilder();
        StringBuilder protocols = new StringBuilder();
        for (int door = 0; door < count; door++) {
            int behind = Ports.free();
            doors.add(Proxy.to(behind));
            String address = Ports.address(doors.get(door).port());
            listeners.append(",DOOR%s://%s".formatted(door, Ports.address(behind)));
            advertised.append(",DOOR%s://%s".formatted(door, address));
            protocols.append(",DOOR%s:PLAINTEXT".formatted(door));
        }
        Broker broker = new Broker(listeners.toString(), advertised.toString(), """
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT%s
                num.network.threads=1
                """.formatted(protocols));
        broker.doors.addAll(doors);
        broker.program.start();
        return broker;
    }

    /** As {@code host:port}. */
    public String address() {
        return Ports.address(port);
    }

    Proxy door(int index) {
        return doors.get(index);
    }

    public Program program() {
        return program;
    }

    /** Sends as any outsider would, and returns once the broker has the records. */
    public void send(List<ProducerRecord<byte[], byte[]>> records) {
        try (var producer =
                new KafkaProducer<>(clientSettings(), new ByteArraySerializer(), new ByteArraySerializer())) {
            records.stream().map(producer::send).toList().forEach(sent -> Unchecked.run(sent::get));
        }
    }

    /** The newest records on each of the topic's partitions, in their order. */
    public List<ConsumerRecord<byte[], byte[]>> latest(String topic, int perPartition) {
        try (var consumer =
                new KafkaConsumer<>(clientSettings(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            consumer.beginningOffsets(partitions)
                    .forEach((partition, first) -> consumer.seek(
                            partition, Math.max(first, ends.getOrDefault(partition, first) - perPartition)));
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            Patience.until(topic + " has been read", () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
            return records;
        }
    }

    public void createTopic(String topic, int partitions) {
        administer(admin -> admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all());
    }

    public void addPartitions(String topic, int total) {
        administer(admin -> admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(total)))
                .all());
    }

    public void deleteTopic(String topic) {
        administer(admin -> admin.deleteTopics(List.of(topic)).all());
    }

    public Set<String> topics() {
        return administer(admin -> admin.listTopics().names());
    }

    /** Deletes all that partition 0 holds, whether or not it has been read. */
    public void deleteRecords(String topic) {
        administer(admin -> admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(-1)))
                .all());
    }

    @Override
    public void close() {
        program.close();
        doors.forEach(Proxy::close);
        cleanup.run();
    }

    private <T> T administer(Function<Admin, KafkaFuture<T>> call) {
        try (Admin admin = Admin.create(clientSettings())) {
            return Unchecked.get(call.apply(admin)::get);
        }
    }

    private Map<String, Object> clientSettings() {
        return Map.of("bootstrap.servers", address(), "fetch.max.wait.ms", 50, "enable.metrics.push", false);
    }
}
