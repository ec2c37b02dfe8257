package dev.rekindle.flows;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rekindle.catalog.kinds.Argument;
import dev.rekindle.catalog.kinds.Flow;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.ColumnType.Kind;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.flows.sink.Filter;
import dev.rekindle.flows.sink.Layout;
import dev.rekindle.flows.sink.Mark;
import dev.rekindle.sql.dialect.Parameters;
import dev.rekindle.sql.load.Comparison;
import dev.rekindle.sql.load.TimeBounds;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of one load's parameters. */
final class Values {
    private static final int DATE = 1082;
    private static final int TIMESTAMPTZ = 1184;
    /** A date stands for its midnight in some zone, so the rest of the mark's day could lie this far behind the mark. */
    private static final Duration LONGEST_DAY = Duration.ofHours(25);
    /** A time with no zone may have been written in any. */
    private static final Duration ZONES_APART = Duration.ofHours(26);
    /** Even in a known zone, the end of summer time gives an hour twice. */
    private static final Duration REPEATED_HOUR = Duration.ofHours(1);

    private static final Set<String> ZONE_SETTINGS = ImmutableSortedSet.orderedBy(String.CASE_INSENSITIVE_ORDER)
            .add("TimeZone", "time_zone")
            .build();

    private final Load load;
    private final Instant now;
    private final @Nullable Mark last;

    /** With no mark, the default stands. {@code now} is on the source's clock. */
    Values(Load load, Instant now, @Nullable Mark last) {
        this.load = load;
        this.now = now.truncatedTo(ChronoUnit.MICROS);
        this.last = last;
    }

    /** With the flow's settings, and those that keep values exact. */
    static Query query(Flow flow, String sql, List<@Nullable String> params, List<Integer> types) {
        Map<String, String> settings = new HashMap<>(flow.settings());
        settings.putAll(Flow.FIXED_SETTINGS);
        return new Query(flow.source(), sql, params, settings, types, null);
    }

    Query query() {
        return query(load.sql());
    }

    /** {@code sql} has the same parameters as the load's. */
    Query query(String sql) {
        List<Argument> arguments = Lists.transform(load.parameterNames(), load::argument);
        return query(
                load.flow(),
                sql,
                arguments.stream().<@Nullable String>map(this::textOf).toList(),
                Lists.transform(arguments, Values::typeOf));
    }

    Map<String, String> texts() {
        return ImmutableMap.copyOf(Maps.transformValues(load.arguments(), this::textOf));
    }

    /** In microseconds. No earlier row is wanted. */
    long floor() {
        return last != null
                ? last.floor()
                : load.arguments().values().stream()
                        .filter(Argument::sinceLastUpdate)
                        .mapToLong(this::microsOf)
                        .findAny()
                        .orElse(Mark.UNKNOWN);
    }

    /** The mark, held back to where the query may have stopped reading. */
    Mark limit(Mark mark, Layout layout) {
        List<String> names = load.parameterNames();
        Mark limited = mark;
        for (int i = 0; i < names.size(); i++) {
            Argument argument = load.argument(names.get(i));
            if (argument.isTime() && !argument.sinceLastUpdate() && !TimeBounds.onlyStarts(load.sql(), i + 1)) {
                limited = limited.noLaterThan(microsOf(argument) - (argument.isDate() ? micros(LONGEST_DAY) : 0));
            }
        }
        Duration doubt = Stream.concat(
                        load.markedColumn().stream(),
                        TimeBounds.namesCompared(load.sql(), load.numbers(Argument::sinceLastUpdate)).stream())
                .map(name -> doubt(layout.field(name).map(field -> field.kind).orElse(Kind.DATE)))
                .max(Comparator.naturalOrder())
                .orElseGet(() -> doubt(Kind.DATE));
        return doubt.isZero() ? limited : limited.noLaterThan(limited.at() - micros(doubt));
    }

    /** How far behind the mark a later row may seem to be, when its time is of this kind. */
    private Duration doubt(Kind kind) {
        if (kind == Kind.TIMESTAMPTZ) {
            return Duration.ZERO;
        }
        boolean zoned = load.flow().settings().keySet().stream().anyMatch(ZONE_SETTINGS::contains);
        Duration zone = zoned ? REPEATED_HOUR : ZONES_APART;
        return kind == Kind.TIMESTAMP ? zone : zone.plus(LONGEST_DAY);
    }

    /**
     * What picks the rows to delete. The source takes a time from one kind to the other in its session's zone, as it does in
     * the query, or rows would go that the query has not read again.
     */
    List<Filter> filters(Layout layout, Dialect dialect, Function<Query, String> source) {
        return load.delete().stream()
                .map(comparison -> filter(comparison, layout, dialect, source))
                .toList();
    }

    private Filter filter(Comparison comparison, Layout layout, Dialect dialect, Function<Query, String> source) {
        Layout.Field field = layout.field(comparison.column())
                .orElseThrow(() -> invalid("The query has no column %s to delete by.".formatted(comparison.column())));
        Argument argument = comparison.isParameter()
                ? load.argument(comparison.value())
                : new Argument(Argument.Base.CONSTANT, comparison.value(), Duration.ZERO, false);
        String text = textOf(argument);
        UnaryOperator<String> cast = type -> source.apply(
                        query(load.flow(), "select cast($1 as " + type + ")", List.of(text), List.of(typeOf(argument))))
                .replace(' ', 'T');
        try {
            Object value =
                    switch (field.kind) {
                        case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> new BigDecimal(text);
                        case BOOLEAN -> Parameters.truthOf(text);
                        case DATE, TIMESTAMP ->
                            argument.isDate()
                                    ? LocalDate.parse(text).atStartOfDay()
                                    : field.kind == Kind.DATE && !argument.isTime()
                                            ? LocalDate.parse(text).atStartOfDay()
                                            : LocalDateTime.parse(
                                                    cast.apply(dialect == Dialect.MYSQL ? "datetime(6)" : "timestamp"));
                        case TIMESTAMPTZ ->
                            OffsetDateTime.parse(
                                    typeOf(argument) == TIMESTAMPTZ ? text : cast.apply("timestamp with time zone"));
                        case TEXT, JSON, UUID, TIME, BYTEA -> {
                            Preconditions.checkArgument(!argument.isTime());
                            yield text;
                        }
                    };
            return new Filter(field.name, comparison.operator(), value);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw invalid("Column %s, of type %s, cannot be compared with %s to delete rows."
                    .formatted(field.name, Labels.of(field.kind), text));
        }
    }

    private String textOf(Argument argument) {
        if (!argument.isTime()) {
            return argument.text();
        }
        return argument.isDate()
                ? argument.moment(now, load.zone()).toLocalDate().toString()
                : Instant.EPOCH.plus(microsOf(argument), ChronoUnit.MICROS).toString();
    }

    private long microsOf(Argument argument) {
        return argument.sinceLastUpdate() && last != null
                ? last.since(load.overlap())
                : Mark.micros(argument.moment(now, load.zone()).toInstant());
    }

    private static int typeOf(Argument argument) {
        return argument.isDate() ? DATE : argument.isTime() ? TIMESTAMPTZ : 0;
    }

    private static long micros(Duration duration) {
        return MILLISECONDS.toMicros(duration.toMillis());
    }

    private static RekindleException invalid(String message) {
        return new RekindleException(ErrorCode.INVALID_DEFINITION, message);
    }
}
