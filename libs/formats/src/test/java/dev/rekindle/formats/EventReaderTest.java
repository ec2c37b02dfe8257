package dev.rekindle.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import com.google.common.io.Resources;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.TableName;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class EventReaderTest {
    private static final TableName SALES = new TableName("shop", "sales");
    private static final String MARIADB = "'source': {'connector': 'mariadb', 'db': 'shop', 'table': 'sales'}";
    private static final String POSTGRES =
            "'source': {'connector': 'postgresql', 'db': 'app', 'schema': 'shop', 'table': 'sales'}";
    private static final String CLOUD = "'specversion': '1.0', 'id': '1', 'source': '/etl'";

    private final Heard heard = new Heard(null);

    static Stream<Arguments> cases() throws IOException {
        String text = Resources.toString(Resources.getResource("events.txt"), UTF_8)
                .replace("$mariadb", MARIADB)
                .replace("$postgres", POSTGRES)
                .replace("$cloud", CLOUD);
        return Stream.of(text.split("\n\n"))
                .map(block -> block.strip().lines().toList())
                .map(lines -> Arguments.of(
                        lines.get(0),
                        String.join("\n", lines.subList(1, lines.size() - 1)),
                        lines.get(lines.size() - 1).substring("=>".length()).strip()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void saysWhatMayHaveChanged(String title, String body, String expected) {
        assertThat(heard.of(body)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            amount | 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '2'} | 'BNI='  | amount=12.34
            amount | 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '2'} | '+y4='  | amount=-12.34
            amount | 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '2'} | 12.340  | amount=12.34
            amount | 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '2'} | 1e99999 |
            amount | 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '2'} | null    |
            amount | 'name': 'org.apache.kafka.connect.data.Decimal'                               | 'BNI='  |
            amount | 'type': 'string'                                 | '1234'           | amount=1234
            amount | 'type': 'double'                                 | 12               |
            id     | 'type': 'int32'                                  | -5               | id=-5
            id     | 'type': 'int64'                                  | -5               |
            id     | 'type': 'int32'                                  | null             | id=null
            note   | 'type': 'string', 'parameters': {'masked': 'true'} | 'a1b2'         |
            note   | 'type': 'bytes'                                  | 'BNI='           |
            day    | 'name': 'io.debezium.time.Date'                  | 20089            | day=2025-01-01
            day    | 'name': 'io.debezium.time.Date'                  | 0                |
            day    | 'name': 'io.debezium.time.Date'                  | null             |
            day    | 'name': 'io.debezium.time.Date'                  | 11323            |
            day    | 'name': 'io.debezium.time.IsoDate'               | '2025-01-01Z'    | day=2025-01-01
            day    | 'name': 'io.debezium.time.Timestamp'             | 1735689601500    | day=2025-01-01 00:00:01.5
            day    | 'name': 'io.debezium.time.MicroTimestamp'        | 1735689600000007 | day=2025-01-01 00:00:00.000007
            day    | 'name': 'io.debezium.time.MicroTimestamp'        | 9223372036825200000 |
            day    | 'name': 'org.apache.kafka.connect.data.Timestamp' | 1735689601500   |
            day    | 'name': 'io.debezium.time.ZonedTimestamp'        | '2025-01-01T00:00:00Z' |
            at     | 'name': 'io.debezium.time.ZonedTimestamp'        | '2025-01-01T02:00:00+02:00' | at=2025-01-01 00:00:00+00
            at     | 'name': 'io.debezium.time.ZonedTimestamp'        | 'infinity'       |
            """)
    void decodesAValueOnlyWhereItsSchemaMakesItCertain(
            String column, String type, String value, @Nullable String expected) {
        String event = withSchema(
                "{'field': '%s', %s}".formatted(column, type),
                "'op': 'c', %s, 'after': {'%s': %s}".formatted(MARIADB, column, value));

        assertThat(heard.of(event)).isEqualTo("INSERT shop.sales {}{%s}".formatted(Strings.nullToEmpty(expected)));
    }

    @Test
    void aDefaultMayStandForNullOrForAValueThatTheOldRowLacks() {
        String fields = """
                {'field': 'id', 'type': 'int32', 'optional': false},
                {'field': 'amount', 'type': 'int32', 'optional': false},
                {'field': 'note', 'type': 'string', 'optional': true, 'default': 'new'}""";
        String row = "{'id': 7, 'amount': 0, 'note': '%s'}";

        assertThat(heard.of(withSchema(fields, "'op': 'c', " + POSTGRES + ", 'after': " + row.formatted("new"))))
                .isEqualTo("INSERT shop.sales {}{amount=0, id=7, note=new} or null [note]");
        assertThat(heard.of(withSchema(fields, "'op': 'd', " + POSTGRES + ", 'before': " + row.formatted("new"))))
                .isEqualTo("DELETE shop.sales {id=7}{}");
        assertThat(heard.of(withSchema(fields, "'op': 'd', " + POSTGRES + ", 'before': " + row.formatted("paid"))))
                .isEqualTo("DELETE shop.sales {id=7, note=paid}{}");
    }

    @Test
    void aDatesDefaultMayStandForAZeroDate() {
        String field = "{'field': 'day', 'name': 'io.debezium.time.Date', 'optional': true, 'default': 20089}";
        String insert = "'op': 'c', " + MARIADB + ", 'after': {'day': %d}";

        assertThat(heard.of(withSchema(field, insert.formatted(20089)))).isEqualTo("INSERT shop.sales {}{}");
        assertThat(heard.of(withSchema(field, insert.formatted(20090))))
                .isEqualTo("INSERT shop.sales {}{day=2025-01-02}");
    }

    @Test
    void aSchemaIsRememberedOnlyWhileItsBytesRepeat() {
        String field = "{'field': 'day', 'name': 'io.debezium.time.%s'}";
        String insert = "'op': 'c', " + MARIADB + ", 'after': {'day': 20089}";
        String asDate = withSchema(field.formatted("Date"), insert);

        assertThat(List.of(heard.of(asDate), heard.of(asDate))).containsOnly("INSERT shop.sales {}{day=2025-01-01}");
        assertThat(heard.of(asDate + asDate).split("; ")).hasSize(2);
        assertThat(heard.of(asDate.replace("20089}", "20089"))).isEqualTo("everything; unreadable");
        assertThat(heard.of(withSchema(field.formatted("Time"), insert))).isEqualTo("INSERT shop.sales {}{}");
    }

    @Test
    void aTombstoneAddsNothingToItsDeleteButIsOtherwiseTakenForOne() {
        Heard topic = new Heard(null, SALES);
        Message tombstone = new Message(Map.of(), Heard.json("{'id': 7}"), new byte[0]);
        String delete = "{'op': 'd', " + POSTGRES + ", 'before': {'id': 7, 'amount': 1}}";

        assertThat(topic.of(new Message(Map.of(), tombstone.key(), Heard.json(delete))))
                .isEqualTo("DELETE shop.sales {id=7}{}");
        assertThat(topic.of(tombstone)).isEmpty();
        assertThat(topic.of(tombstone)).isEqualTo("table shop.sales");
    }

    @Test
    void whatNamesNoTableStandsForWhatItsTopicCovers() {
        Heard topic = new Heard(null, SALES);

        assertThat(topic.of("{'id': 7}")).isEqualTo("UPDATE shop.sales {}{id=7} or null [id]");
        assertThat(topic.of("{" + CLOUD + ", 'type': 'com.example.sold'}")).isEqualTo("table shop.sales");
        assertThat(topic.of("secret")).isEqualTo("table shop.sales; unreadable");
        assertThat(topic.of("[".repeat(100_000))).isEqualTo("table shop.sales; unreadable");
        assertThat(topic.of("{}".repeat(10_001))).isEqualTo("table shop.sales; unreadable");
        assertThat(topic.of("{'a': [" + "0,".repeat(1_100_000) + "0]}")).isEqualTo("table shop.sales; unreadable");
        assertThat(topic.notices(new Message(Map.of(), null, Heard.json("secret")))
                        .toString())
                .doesNotContain("secret");
    }

    @Test
    void readsBinaryCloudEventsWithOrWithoutData() {
        Map<String, String> headers = new HashMap<>(Map.of(
                "ce-specversion", "1.0", "ce-id", "1", "ce-source", "/etl", "ce-type", "dev.rekindle.announcement"));
        assertThat(heard.of(new Message(headers, null, Heard.json("{'tables': ['sales']}"))))
                .isEqualTo("named sales");

        headers.putAll(Map.of("ce-type", "io.debezium.x", "ce-iodebeziumop", "t", "ce-iodebeziumtable", "sales"));
        assertThat(heard.of(new Message(headers, null, new byte[0]))).isEqualTo("TRUNCATE .sales {}{}");

        headers.remove("ce-id");
        assertThat(heard.of(new Message(headers, null, new byte[0]))).isEqualTo("everything; unreadable");
    }

    @Test
    void aRunsOutputsAddUpInAnyOrder() {
        assertThat(drops("START a", "START b", "COMPLETE", "COMPLETE")).containsExactly("-", "-", "[a, b]", "[a, b]");
        assertThat(drops("START a", "RUNNING", "ABORT b")).containsExactly("-", "[a]", "[a, b]");
        assertThat(drops("START", "COMPLETE")).containsExactly("-", "-");
        assertThat(drops("FAIL", "START a")).containsExactly("[]", "[a]");
    }

    @Test
    void aDigestSplitsWhatOneRecordCouldNotHold() {
        Digest digest = new Digest("shop");
        IntStream.range(0, 5_000)
                .mapToObj(id -> RowChange.insert(Map.of("id", "" + id)))
                .forEach(row -> digest.accept(new Notice.Row(SALES, row, Set.of())));

        List<Event.RowsReported> reports =
                digest.changes().stream().map(Event.RowsReported.class::cast).toList();

        assertThat(reports).allMatch(report -> Sizes.of(report) < 300_000);
        assertThat(reports.stream().flatMap(report -> report.tables().get(0).rows().stream()))
                .hasSize(5_000);
    }

    private List<String> drops(String... steps) {
        RunOutputs runs = new RunOutputs();
        return Stream.of(steps)
                .map(step -> (step + " ").split(" ", -1))
                .map(step -> "{'eventTime': 't', 'eventType': '%s', 'run': {'runId': 'r'}, 'outputs': [%s]}"
                        .formatted(step[0], step[1].isEmpty() ? "" : "{'name': '" + step[1] + "'}"))
                .map(event -> (Notice.Run) heard.notices(new Message(Map.of(), null, Heard.json(event)))
                        .get(0))
                .map(run -> runs.note(new Event.RunReported("shop", run.step()))
                        .map(drop -> drop.tables().toString())
                        .orElse("-"))
                .toList();
    }

    private static String withSchema(String fields, String payload) {
        return "{'schema': {'fields': [{'field': 'after', 'fields': [%s]}]}, 'payload': {%s}}"
                .formatted(fields, payload);
    }
}
