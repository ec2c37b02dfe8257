package dev.rekindle.bench;

import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.footprint.CatalogObject;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.RowFilter;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Times;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reports on a chain's sales, and the changes of a trading day. Reports are numbered, and those on a customer, on
 * products or on a run of invoices watch keys of their own. The keys of other changes lie between those, so that
 * telling them apart takes a full search.
 */
final class SalesWorkload {
    static final TableName SALES = new TableName("public", "sales");

    private static final TableName STORES = new TableName("public", "stores");
    private static final LocalDate TODAY = LocalDate.of(2026, 6, 15);
    private static final int STORE_COUNT = 1_000;
    private static final int REGIONS = 20;
    private static final int DAYS = 1_000;
    /** Each report owns this many keys, and watches at most the lower half. */
    private static final int KEYS = 100;

    private static final List<Kind> KINDS = List.of(
            Kind.CUSTOMER,
            Kind.CUSTOMER,
            Kind.PRODUCTS,
            Kind.INVOICES,
            Kind.STORE,
            Kind.STORE,
            Kind.STORE,
            Kind.CHOSEN_STORES,
            Kind.REGION,
            Kind.PERIOD);
    /** The first so many kinds are still open to today's sales. */
    private static final int OPEN_KINDS = 4;

    private final int reports;
    private final SplittableRandom random = new SplittableRandom(1);

    private enum Kind {
        CUSTOMER,
        PRODUCTS,
        INVOICES,
        STORE,
        CHOSEN_STORES,
        REGION,
        PERIOD
    }

    SalesWorkload(int reports) {
        this.reports = reports;
    }

    /** Equal every time, but never the same objects, as when tickets come from Kafka. */
    Footprint footprint(int report) {
        SplittableRandom own = new SplittableRandom(report);
        long key = (long) report * KEYS;
        LocalDate end = TODAY.minusDays(own.nextInt(DAYS));
        Value start = day(end.minusDays(1 + own.nextInt(90)));
        Domain period = Domain.of(ValueType.LOCAL_TIME, new Range(start, true, day(end), false));
        int region = own.nextInt(REGIONS);
        Kind kind = KINDS.get(report % KINDS.size());
        Map<String, Domain> sales =
                switch (kind) {
                    case CUSTOMER -> Map.of("customer_id", numbers(LongStream.of(key)));
                    case PRODUCTS ->
                        Map.of(
                                "product_id", numbers(LongStream.of(key, key + 2, key + 4)),
                                "status", text("paid"),
                                "sold_on", Domain.of(ValueType.LOCAL_TIME, Range.above(start, true)));
                    case INVOICES ->
                        Map.of(
                                "invoice",
                                Domain.of(
                                        ValueType.NUMBER,
                                        new Range(Value.of(key), true, Value.of(key + KEYS / 2), false)));
                    case STORE -> Map.of("store_id", numbers(own.longs(1, 0, STORE_COUNT)), "sold_on", period);
                    case CHOSEN_STORES ->
                        Map.of("store_id", numbers(own.longs(2 + own.nextInt(7), 0, STORE_COUNT)), "sold_on", period);
                    case REGION ->
                        Map.of(
                                "store_id",
                                numbers(LongStream.iterate(region, id -> id < STORE_COUNT, id -> id + REGIONS)),
                                "sold_on",
                                period);
                    case PERIOD -> Map.of("sold_on", period);
                };
        TableRead facts = read(SALES, own.nextBoolean() ? "amount" : "quantity", sales);
        return new Footprint(
                kind == Kind.REGION
                        ? List.of(facts, read(STORES, "id", Map.of("region", text("region " + region))))
                        : List.of(facts),
                List.of(
                        new Footprint.Definition(CatalogObject.of(CatalogObject.Kind.RELATION, 1), 0),
                        new Footprint.Definition(CatalogObject.of(CatalogObject.Kind.ROLE, 2), 0)),
                false,
                Footprint.NEVER_EXPIRES);
    }

    /** Affects no report: mostly today's sales, with corrections, refunds and notes on old ones. */
    RowChange harmlessChange() {
        Map<String, @Nullable String> row = sale();
        int choice = random.nextInt(10);
        if (choice == 0) {
            row.put("sold_on", TODAY.minusDays(random.nextInt(DAYS)).toString());
            return RowChange.update(new HashMap<>(row), row, Set.of("note"));
        }
        if (choice <= 2) {
            Map<String, @Nullable String> before = new HashMap<>(row);
            before.put("status", "open");
            return RowChange.update(before, row, Set.of("status", "amount"));
        }
        return choice == 3 ? RowChange.delete(row) : RowChange.insert(row);
    }

    /** Any report that one of today's sales can affect. */
    int openReport() {
        return random.nextInt(reports / KINDS.size()) * KINDS.size() + random.nextInt(OPEN_KINDS);
    }

    /** Affects this open report and no other. */
    RowChange changeTo(int report) {
        Map<String, @Nullable String> row = sale();
        List.of("customer_id", "product_id", "invoice")
                .forEach(column -> row.put(column, Long.toString((long) report * KEYS)));
        return RowChange.insert(row);
    }

    private Map<String, @Nullable String> sale() {
        Map<String, @Nullable String> row = new HashMap<>();
        for (String column : List.of("customer_id", "product_id", "invoice")) {
            row.put(column, Long.toString(random.nextLong(reports) * KEYS + KEYS / 2 + random.nextInt(KEYS / 2)));
        }
        row.put("store_id", Integer.toString(random.nextInt(STORE_COUNT)));
        row.put("sold_on", TODAY.toString());
        row.put("status", "paid");
        return row;
    }

    private static TableRead read(TableName table, String column, Map<String, Domain> domains) {
        return new TableRead(table, Set.of(column), List.of(new RowFilter(domains)));
    }

    private static Domain numbers(LongStream values) {
        return Domain.of(ValueType.NUMBER, values.mapToObj(Value::of).toList());
    }

    private static Domain text(String value) {
        return Domain.of(ValueType.TEXT, Range.of(Value.of(value)));
    }

    private static Value day(LocalDate date) {
        return Times.valueOf(date.atStartOfDay());
    }
}
