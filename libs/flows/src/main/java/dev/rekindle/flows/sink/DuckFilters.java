package dev.rekindle.flows.sink;

import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.datasets.Duck;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** {@link Filter}s on a dataset's table. */
final class DuckFilters {
    private DuckFilters() {}

    /** With no filter it holds of no row. */
    static String sql(List<Filter> filters) {
        return filters.isEmpty()
                ? "false"
                : filters.stream()
                        .map(filter ->
                                Duck.quoted(filter.column()) + " " + filter.operator() + " " + literal(filter.value()))
                        .collect(Collectors.joining(" and "));
    }

    /** By column, holds every row that can pass. */
    static Map<String, Domain> within(List<Filter> filters, TableShape shape) {
        Map<String, Domain> domains = new HashMap<>();
        for (Filter filter : filters) {
            Object given = filter.value();
            ValueType type = given instanceof BigDecimal
                    ? ValueType.NUMBER
                    : given instanceof LocalDateTime
                            ? ValueType.LOCAL_TIME
                            : given instanceof OffsetDateTime ? ValueType.INSTANT : null;
            TableShape.Field column = shape.column(filter.column()).orElseThrow();
            Value value = type == null || type != column.type().valueType() ? null : type.parse(text(given));
            if (type != null && value != null && !filter.operator().equals("<>")) {
                Range range =
                        switch (filter.operator()) {
                            case "=" -> Range.of(value);
                            case ">", ">=" -> Range.above(value, true);
                            default -> Range.below(value, true);
                        };
                domains.merge(column.name(), Domain.of(type, range), Domain::intersect);
            }
        }
        return domains;
    }

    private static String literal(Object value) {
        if (value instanceof BigDecimal || value instanceof Boolean) {
            return text(value);
        }
        return (value instanceof LocalDateTime ? "timestamp " : value instanceof OffsetDateTime ? "timestamptz " : "")
                + Duck.literal(text(value));
    }

    private static String text(Object value) {
        if (value instanceof OffsetDateTime moment) {
            return text(moment.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()) + "+00";
        }
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }
}
