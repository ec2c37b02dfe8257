package dev.rekindle.cluster.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutsideEventTest {
    private static final Set<String> SOURCES = new TreeSet<>(Set.of("crm", "shop"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"source": "shop", "tables": ["a", "b"]} | shop[a, b]     | false
            {"tables": ["a"]}                        | crm[a] shop[a] | false
            {"source": "shop"}                       | shop[]         | false
            {"source": "shop", "table": "a"}         | shop[]         | true
            {"source": "shop", "tables": "a"}        | shop[]         | true
            {"source": 7}                            | crm[] shop[]   | true
            []                                       | crm[] shop[]   | true
            {"source": "other"}                      | ''             | true
            """)
    void dropsWhatItNamesOrAllThatItCouldConcern(String data, String drops, boolean deadLettered) {
        ConsumerRecord<byte[], byte[]> structured = record("", """
                {"specversion": "1.0", "id": "1", "source": "etl", "type": "dev.rekindle.announcement", "data": %s}""".formatted(data));
        structured.headers().add("content-type", "application/cloudevents+json".getBytes(UTF_8));
        OutsideEvent event = OutsideEvent.read(structured, SOURCES);
        assertThat(describe(event)).isEqualTo(drops);
        assertThat(event.fault() != null).isEqualTo(deadLettered);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                  | ''           | false
            {"source": "shop", "tables": ["a"]} | shop[a]      | false
            {"kind": "Grant"}                   | crm[] shop[] | true
            """)
    void aCatalogEventAsksForARereadAndDropsOnlyWhatItNames(String data, String drops, boolean deadLettered) {
        ConsumerRecord<byte[], byte[]> structured = record("", """
                {"specversion": "1.0", "id": "1", "source": "hr", "type": "dev.rekindle.catalog-changed", "data": %s}""".formatted(data));
        structured.headers().add("content-type", "application/cloudevents+json".getBytes(UTF_8));

        OutsideEvent event = OutsideEvent.read(structured, SOURCES);

        assertThat(event.reread()).isTrue();
        assertThat(describe(event)).isEqualTo(drops);
        assertThat(event.fault() != null).isEqualTo(deadLettered);
    }

    @Test
    void rubbishDropsTheSourceThatItsKeyNames() {
        OutsideEvent event = OutsideEvent.read(record("crm", "private rubbish"), SOURCES);
        assertThat(describe(event)).isEqualTo("crm[]");
        assertThat(event.fault()).contains("not a CloudEvent").doesNotContain("private");
    }

    private static ConsumerRecord<byte[], byte[]> record(String key, String value) {
        return new ConsumerRecord<>("rekindle.announcements", 0, 0, key.getBytes(UTF_8), value.getBytes(UTF_8));
    }

    private static String describe(OutsideEvent event) {
        return event.announcements().stream()
                .map(one -> one.source() + one.tables())
                .collect(Collectors.joining(" "));
    }
}
