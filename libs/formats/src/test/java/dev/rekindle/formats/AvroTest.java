package dev.rekindle.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.primitives.Bytes;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.testkit.RegistryServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AvroTest {
    private static final String SCHEMA = """
            {"type": "record", "name": "Envelope", "namespace": "p.shop.sales", "fields": [
              {"name": "before", "default": null, "type": ["null", {"type": "record", "name": "Value", "fields": [
                {"name": "id", "type": "int"},
                {"name": "amount", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2,
                  "connect.name": "org.apache.kafka.connect.data.Decimal", "connect.parameters": {"scale": "2"}}},
                {"name": "day", "default": null, "type": ["null", {"type": "int", "connect.name": "io.debezium.time.Date"}]},
                {"name": "note", "default": "new", "type": [{"type": "string", "connect.default": "new"}, "null"]},
                {"name": "tags", "type": {"type": "array", "items": {"type": "map", "values": "double"}}}]}]},
              {"name": "after", "default": null, "type": ["null", "Value"]},
              {"name": "source", "type": {"type": "record", "name": "Source", "fields": [
                {"name": "connector", "type": "string"}, {"name": "db", "type": "string"}, {"name": "table", "type": "string"}]}},
              {"name": "op", "type": "string"}]}""";
    private static final String INSERT = """
            {"before": null, "after": {"p.shop.sales.Value": {"id": 7, "amount": "\\u0004\\u00d2", "day": {"int": 20089},
              "note": {"string": "new"}, "tags": [{"a": 1.5, "b": 2}, {}]}},
             "source": {"connector": "mysql", "db": "shop", "table": "sales"}, "op": "c"}""";
    private static final String DECODED =
            "INSERT shop.sales {}{amount=12.34, day=2025-01-01, id=7, note=new} or null [note]";

    private final AtomicLong now = new AtomicLong();
    private final RegistryServer registry = RegistryServer.start("reader:secret");
    private final int id = registry.register(SCHEMA);
    private final Heard heard = new Heard(
            new SchemaRegistry(registry.url() + "/", () -> "reader:secret", new Ticker() {
                @Override
                public long read() {
                    return now.get();
                }
            }),
            new TableName("shop", "sales"));

    @AfterEach
    void stop() {
        registry.close();
    }

    @Test
    void aRecordIsTableWideWhileTheRegistryIsDownAndPreciseOnceItsSchemaIsKnown() {
        Message insert = message(registry.encode(id, INSERT));
        registry.setFailing(true);
        assertThat(heard.of(insert)).isEqualTo("table shop.sales");

        registry.setFailing(false);
        now.addAndGet(Duration.ofMinutes(1).toNanos());
        assertThat(heard.of(insert)).isEqualTo(DECODED);

        registry.close();
        assertThat(heard.of(insert)).isEqualTo(DECODED);
    }

    @Test
    void aDamagedRecordIsUnreadable() {
        byte[] whole = registry.encode(id, INSERT);
        byte[] unknownSchema = whole.clone();
        unknownSchema[1] = 9;
        byte[] hugeLength = Bytes.concat(Arrays.copyOf(whole, 8), new byte[] {-2, -1, -1, -1, 7});

        assertThat(Stream.of(
                                unknownSchema,
                                hugeLength,
                                Arrays.copyOf(whole, whole.length - 1),
                                Arrays.copyOf(whole, whole.length + 1))
                        .map(bytes -> heard.of(message(bytes))))
                .containsOnly("table shop.sales; unreadable");
        assertThat(new Heard(null).of(message(whole))).isEqualTo("everything; unreadable");
    }

    private static Message message(byte[] bytes) {
        return new Message(Map.of(), null, bytes);
    }
}
