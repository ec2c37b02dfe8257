package dev.rekindle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.testkit.Broker;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Standalone;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * How many Debezium events one invalidation-service reads, decodes and matches. They are sent meanwhile, so the producer
 * and the broker share its processors.
 */
final class EventsBenchmark implements Benchmark {
    private static final String TOPIC = "shop.public.sales";
    private static final int PARTITIONS = 4;
    private static final int RESULTS = 1_000;
    private static final int DISTINCT_EVENTS = 20_000;
    private static final String RECORDS_READ = "rekindle_producer_records_total";
    private static final String ROW = """
            {"id":%d,"store_id":%d,"product_id":%d,"sold_on":%d,"amount":"BNI=","status":"paid"}""";
    private static final String EVENT = """
            {"before":%s,"after":%s,"source":{"version":"3.7.1.Final","connector":"mariadb","name":"shop",\
            "ts_ms":1767225600000,"snapshot":"false","db":"public","sequence":null,"ts_us":1767225600000000,\
            "ts_ns":1767225600000000000,"table":"sales","server_id":1,"gtid":"0-1-%d","file":"binlog.000001","pos":%d,\
            "row":0,"thread":null,"query":null},"transaction":null,"op":"%s","ts_ms":1767225600123,\
            "ts_us":1767225600123456,"ts_ns":1767225600123456789}""";
    private static final String COLUMNS = """
            {"type":"struct","fields":[{"type":"int64","optional":false,"field":"id"},\
            {"type":"int32","optional":false,"field":"store_id"},{"type":"int32","optional":false,"field":"product_id"},\
            {"type":"int32","optional":false,"name":"io.debezium.time.Date","version":1,"field":"sold_on"},\
            {"type":"bytes","optional":true,"name":"org.apache.kafka.connect.data.Decimal","version":1,\
            "parameters":{"scale":"2","connect.decimal.precision":"9"},"field":"amount"},\
            {"type":"string","optional":true,"field":"status"}],"optional":true,"name":"shop.public.sales.Value","field":"%s"}""";

    private record Load(String kind, List<byte[]> events, String compression) {}

    @Override
    public List<Figure> run(boolean quick) {
        int count = quick ? 1_000_000 : 3_000_000;
        try (Postgres postgres = Postgres.start();
                Broker broker = Broker.start()) {
            postgres.execute("CREATE TABLE sales (id bigint, store_id int, sold_on date, amount numeric)");
            broker.createTopic(TOPIC, PARTITIONS);
            try (Standalone rekindle = Standalone.startAsShipped(postgres.url(), "--kafka", broker.address())) {
                Endpoint node = rekindle.endpoint();
                node.apply(
                        "{kind: Source, name: shop, tracking: events, producers: {debezium: shop, heartbeats: none}}");
                Patience.until(
                        "it is tracked by events",
                        () -> node.get("/v1/sources").body().contains("\"events\""));
                List<Question> reports = IntStream.range(0, RESULTS)
                        .mapToObj(EventsBenchmark::report)
                        .toList();
                reports.forEach(node::awaitHit);

                Load bare = new Load("without schema", events(false), "none");
                Load withSchema = new Load("with schema", events(true), "none");
                Load compressed = new Load("with schema, in lz4 batches", withSchema.events(), "lz4");
                rate(node, broker, bare, 500_000);
                rate(node, broker, compressed, 200_000);
                double drops = node.metric("rekindle_verdicts_total.*(outdated|revoked)");
                List<Figure> figures = new ArrayList<>(measure(bare, rekindle, broker, count, 100));
                figures.addAll(measure(compressed, rekindle, broker, count, 100));
                // On two cores, the producer and the broker alone barely carry the target's 260 MB a second.
                figures.addAll(measure(withSchema, rekindle, broker, count / 4, Double.NEGATIVE_INFINITY));
                drops = node.metric("rekindle_verdicts_total.*(outdated|revoked)") - drops;
                checkThatAnEventStillDrops(postgres, node, broker);
                figures.add(Figure.of("results dropped by other stores' rows", drops, "")
                        .atMost(0));
                return figures;
            }
        }
    }

    private static List<Figure> measure(Load load, Standalone rekindle, Broker broker, int count, double target) {
        Duration busy = rekindle.program().cpuTime();
        double rate = rate(rekindle.endpoint(), broker, load, count);
        double micros = rekindle.program().cpuTime().minus(busy).toNanos() / 1e3 / count;
        return List.of(
                Figure.of("%d B events %s".formatted(load.events().get(0).length, load.kind()), rate / 1e3, "k/s")
                        .atLeast(target),
                Figure.of("  Rekindle's processor time for each", micros, "us"),
                Figure.of("  baseline: sending them with nobody reading", baseline(broker, load, count) / 1e3, "k/s"));
    }

    /** Of a store with an even number. The events are all of odd ones. */
    private static Question report(int index) {
        return Question.of(
                "SELECT count(*) FROM sales WHERE store_id = %d AND sold_on >= date '2025-01-01'".formatted(2 * index));
    }

    /** Eight inserts, an update and a delete in every ten. */
    private static List<byte[]> events(boolean withSchema) {
        return IntStream.range(0, DISTINCT_EVENTS)
                .mapToObj(id -> event(id, 1 + 2 * (id % RESULTS), id % 10 == 8 ? "u" : id % 10 == 9 ? "d" : "c"))
                .map(event -> withSchema
                        ? "{\"schema\":{\"type\":\"struct\",\"fields\":[%s,%s,%s]},\"payload\":%s}"
                                .formatted(
                                        COLUMNS.formatted("before"), COLUMNS.formatted("after"), sourceSchema(), event)
                        : event)
                .map(event -> event.getBytes(UTF_8))
                .toList();
    }

    private static String sourceSchema() {
        return Stream.of(
                        "version connector name ts_ms snapshot db sequence ts_us ts_ns table server_id gtid file pos row thread query"
                                .split(" "))
                .map("{\"type\":\"string\",\"optional\":true,\"field\":\"%s\"}"::formatted)
                .collect(Collectors.joining(",", "{\"type\":\"struct\",\"fields\":[", "],\"field\":\"source\"}"));
    }

    private static String event(int id, int store, String op) {
        String row = ROW.formatted(id, store, id % 97, 20_089 + id % 365);
        return EVENT.formatted(op.equals("c") ? "null" : row, op.equals("d") ? "null" : row, id, 400L * id, op);
    }

    /** From the first send until the last has been matched. */
    private static double rate(Endpoint node, Broker broker, Load load, int count) {
        double target = node.metric(RECORDS_READ) + count;
        long start = System.nanoTime();
        send(broker, TOPIC, load, count);
        Patience.until("every event has been matched", () -> node.metric(RECORDS_READ) >= target);
        return count * 1e9 / (System.nanoTime() - start);
    }

    private static double baseline(Broker broker, Load load, int count) {
        String topic = "unread-" + UUID.randomUUID();
        broker.createTopic(topic, PARTITIONS);
        long start = System.nanoTime();
        send(broker, topic, load, count);
        return count * 1e9 / (System.nanoTime() - start);
    }

    private static void checkThatAnEventStillDrops(Postgres postgres, Endpoint node, Broker broker) {
        postgres.execute("INSERT INTO sales VALUES (1, 0, '2025-06-01', 1)");
        send(broker, TOPIC, new Load("one", List.of(event(1, 0, "c").getBytes(UTF_8)), "none"), 1);
        Patience.until(
                "the report shows the sale", () -> node.ask(report(0)).outcome().equals(new Outcome.Rows("[[1]]")));
    }

    private static void send(Broker broker, String topic, Load load, int count) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                broker.address(),
                "batch.size",
                512 << 10,
                "linger.ms",
                50,
                "compression.type",
                load.compression());
        List<byte[]> events = load.events();
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int i = 0; i < count; i++) {
                producer.send(new ProducerRecord<>(topic, i % PARTITIONS, null, events.get(i % events.size())));
            }
        }
    }
}
