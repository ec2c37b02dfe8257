package dev.rekindle.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.cluster.Deployment;
import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.coherence.Drop;
import dev.rekindle.core.coherence.Epoch;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Progress;
import dev.rekindle.core.coherence.Ticket;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.Grain;
import dev.rekindle.core.footprint.RowFilter;
import dev.rekindle.core.footprint.Substring;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Rows, domains and causes on their way through Kafka. */
class ChangeEncodingTest {
    private static final Epoch EPOCH = new Epoch("server", 1);
    private static final TableName SALES = new TableName("public", "sales");
    private static final Map<String, Domain> DOMAINS = Map.of(
            "amount",
            new Domain(
                    ValueType.NUMBER,
                    List.of(
                            Range.below(new Value(-2, "75"), true),
                            new Range(Value.of(3), true, Value.of(Long.MAX_VALUE), false),
                            Range.of(Value.NAN)),
                    true),
            "name",
            Domain.of(ValueType.TEXT, List.of(Value.of(""), Value.of("a:b"), Value.of("😀\n"))),
            "day",
            Domain.notNull(ValueType.LOCAL_TIME));

    private final EventCodec codec = new EventCodec(new Deployment("test", "a secret of some length"));

    @Test
    void nullStaysApartFromUnknownAndNoColumnsFromAnyColumns() {
        Map<String, @Nullable String> row = new HashMap<>(Map.of("name", "\u0001\"é😀".repeat(100)));
        row.put("note", null);
        Transaction transaction = new Transaction(
                Long.MAX_VALUE,
                Long.MAX_VALUE,
                List.of(new TableChanges(
                        SALES,
                        List.of(
                                RowChange.update(Map.of(), row, Set.of()),
                                RowChange.update(row, row, null),
                                RowChange.TRUNCATE),
                        List.of(new ChangeSummary(DOMAINS, Set.of("name")), ChangeSummary.ANYTHING),
                        true)),
                false);
        Event event = new Event.Committed("shop", EPOCH, 0, List.of(transaction));

        assertThat(sent(event)).isEqualTo(event);
        assertThat((long) codec.write(event).value().length).isLessThan(Sizes.of(transaction));
    }

    @Test
    void aTicketKeepsItsFootprintAndAVerdictItsCause() {
        TableRead fine = new TableRead(
                SALES,
                Set.of(),
                List.of(new RowFilter(DOMAINS, List.of(new Substring("name", "a", true)))),
                Map.of("id", new Grain(ValueType.NUMBER, List.copyOf(keys(2).values()), Grain.Period.NONE)));
        Event.TicketOpened opened = opened(List.of(fine, read(DOMAINS), read(keys(20_000)), TableRead.whole(SALES)));
        Drop cause = new Drop(Drop.Kind.UPDATE, SALES, 7L, 8L, 9, true);
        Verdict verdict = new Verdict(new CacheKey("key"), FillToken.next(), Verdict.Status.OUTDATED, 1, 2, cause);
        Event ruling = new Event.Verdicts("shop", EPOCH, 0, List.of(verdict));

        assertThat(sent(opened)).isEqualTo(opened);
        assertThat(sent(ruling)).isEqualTo(ruling);
    }

    @Test
    void aTicketTooLargeForTheBrokerLosesItsLargestSetsAndThenAllOfThem() {
        Domain span = Domain.of(ValueType.NUMBER, new Range(Value.of(0), true, Value.of(399_998), true));

        assertThat(readsSent(List.of(read(keys(200_000)), read(keys(50)))))
                .containsExactly(read(Map.of("id", span)), read(keys(50)));
        assertThat(readsSent(Collections.nCopies(5_000, read(DOMAINS)))).containsExactly(TableRead.whole(SALES));
    }

    private List<TableRead> readsSent(List<TableRead> reads) {
        return ((Event.TicketOpened) sent(opened(reads))).ticket().footprint().reads();
    }

    private Event sent(Event event) {
        ProducerRecord<byte[], byte[]> written = codec.write(event);
        assertThat(written.value().length).isLessThan(600_000);
        var record = new ConsumerRecord<>(written.topic(), 0, 0, written.key(), written.value());
        written.headers().forEach(record.headers()::add);
        return ((EventCodec.Own) codec.read(record)).event();
    }

    private static Event.TicketOpened opened(List<TableRead> reads) {
        return new Event.TicketOpened(
                "shop",
                new Ticket(
                        new CacheKey("key"),
                        FillToken.next(),
                        new Footprint(reads, List.of(), true, 5),
                        new Progress(EPOCH, 1, 2),
                        new Snapshot(3, Set.of(1L))));
    }

    private static TableRead read(Map<String, Domain> domains) {
        return new TableRead(SALES, Set.of("total"), List.of(new RowFilter(domains)));
    }

    private static Map<String, Domain> keys(int count) {
        return Map.of(
                "id",
                Domain.of(
                        ValueType.NUMBER,
                        LongStream.range(0, count)
                                .mapToObj(n -> Value.of(2 * n))
                                .toList()));
    }
}
