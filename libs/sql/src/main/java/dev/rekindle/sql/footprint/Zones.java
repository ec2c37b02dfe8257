package dev.rekindle.sql.footprint;

import static java.util.stream.Collectors.joining;

import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Times;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Time zones, by the source's rules, since this JVM's may be of another year. Near a change of offset, where
 * local time skips or repeats, every offset in use within two days is taken as possible.
 */
final class Zones {
    private static final int MAX_QUESTIONS = 32;
    private static final int MAX_RANGES = 256;
    /** No zone that PostgreSQL accepts is further from UTC. */
    private static final Offsets UNKNOWN = new Offsets(-169 * 3_600, 169 * 3_600);

    private static final String OFFSETS = """
            select min(o)::int8, max(o)::int8
            from (values %s) v(n, near), pg_catalog.generate_series(-48, 48, 24) h,
              lateral (select near + pg_catalog.make_interval(hours => h)) s(t),
              pg_catalog.date_part('epoch', %s - (t at time zone interval '0')) o
            group by n order by n""";

    private final Evaluator evaluator;
    private final Offsets unknown;
    private final Map<Place, Offsets> known = new HashMap<>();
    private int questions;

    private record Place(@Nullable String zone, Value time) {}

    /** In seconds east of UTC. */
    private record Offsets(long least, long most) {}

    Zones(Evaluator evaluator) {
        this(evaluator, UNKNOWN);
    }

    private Zones(Evaluator evaluator, Offsets unknown) {
        this.evaluator = evaluator;
        this.unknown = unknown;
    }

    /** For a source that cannot be asked, and whose zones are all within a day of UTC. */
    static Zones unasked() {
        return new Zones(sql -> null, new Offsets(-24 * 3_600, 24 * 3_600));
    }

    /** At least the instants that these local times can be, or the local times of these instants. A null zone is the caller's. */
    Domain onTheOtherScale(Domain exact, @Nullable String zone) {
        Domain domain = exact.ranges().size() > MAX_RANGES ? exact.span() : exact;
        learn(
                zone,
                domain.ranges().stream()
                        .flatMap(range -> Stream.of(range.low(), range.high()))
                        .filter(end -> end != null && end.finite() && !known.containsKey(new Place(zone, end)))
                        .distinct()
                        .toList());
        int sign = domain.type() == ValueType.INSTANT ? 1 : -1;
        List<Range> ranges = domain.ranges().stream()
                .map(range -> new Range(
                        shift(zone, range.low(), sign, false),
                        range.lowIncluded(),
                        shift(zone, range.high(), sign, true),
                        range.highIncluded()))
                .toList();
        return new Domain(sign > 0 ? ValueType.LOCAL_TIME : ValueType.INSTANT, ranges, domain.nullable());
    }

    private @Nullable Value shift(@Nullable String zone, @Nullable Value end, int sign, boolean upward) {
        if (end == null || !end.finite()) {
            return end;
        }
        Offsets offsets = known.getOrDefault(new Place(zone, end), unknown);
        long seconds = sign * (upward == (sign > 0) ? offsets.most() : offsets.least());
        return Value.of(end.whole() + seconds * Times.MICROS_PER_SECOND);
    }

    private void learn(@Nullable String zone, List<Value> times) {
        if (times.isEmpty() || questions++ >= MAX_QUESTIONS) {
            return;
        }
        String values = IntStream.range(0, times.size())
                .mapToObj(i -> "(" + i + ", timestamptz '" + ValueType.INSTANT.format(times.get(i)) + "')")
                .collect(joining(", "));
        String local = zone == null ? "t::timestamp" : "(t at time zone " + SqlText.literal(zone) + "::text)";
        List<List<String>> rows = evaluator.rows(OFFSETS.formatted(values, local));
        for (int i = 0; rows != null && i < rows.size(); i++) {
            known.put(
                    new Place(zone, times.get(i)),
                    new Offsets(
                            Long.parseLong(rows.get(i).get(0)),
                            Long.parseLong(rows.get(i).get(1))));
        }
    }
}
