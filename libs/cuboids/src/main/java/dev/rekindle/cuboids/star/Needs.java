package dev.rekindle.cuboids.star;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.rekindle.core.value.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a query needs of a cuboid, and so also what a cuboid holds. Each dimension has its {@link Axis.Met}. */
public record Needs(Node fact, ImmutableSet<Axis> axes, ImmutableSet<Measure> measures) {
    /** The source works out a condition for each value of an axis, so there must be few. */
    public static final int MAX_VALUES = 20_000;

    private static final long UNKNOWN_VALUES = 200;

    public boolean covers(Needs other) {
        return fact.equals(other.fact) && axes.containsAll(other.axes) && measures.containsAll(other.measures);
    }

    public Needs plus(Needs other) {
        return new Needs(
                fact,
                Sets.union(axes, other.axes).immutableCopy(),
                Sets.union(measures, other.measures).immutableCopy());
    }

    public Stream<Attribute> attributes() {
        return Stream.concat(
                        axes.stream().flatMap(Axis::attributes),
                        measures.stream().flatMap(measure -> measure.term().attributes()))
                .distinct();
    }

    /** Each after its parent. */
    public List<Node> nodes() {
        return Stream.concat(
                        Stream.of(fact),
                        attributes().flatMap(attribute -> attribute.node().path()))
                .distinct()
                .toList();
    }

    public List<Field> fieldsOf(Node node) {
        return attributes()
                .filter(attribute -> attribute.node().equals(node))
                .map(Attribute::field)
                .toList();
    }

    /** The fact's first axis of time, by which parts of a cuboid are rebuilt. */
    public Optional<Attribute> partition() {
        return grouped()
                .filter(attribute -> attribute.node().isFact()
                        && Set.of(ValueType.LOCAL_TIME, ValueType.INSTANT).contains(attribute.valueType()))
                .findFirst();
    }

    /** By the source's statistics, taking tables to be independent. Infinite if an axis has too many values. */
    public double likelyCells() {
        Map<Node, Double> combinations = new HashMap<>();
        grouped().forEach(attribute -> {
            long values = attribute
                    .node()
                    .relation()
                    .distinct()
                    .getOrDefault(attribute.field().name(), UNKNOWN_VALUES);
            combinations.merge(attribute.node(), values > MAX_VALUES ? Double.NaN : values, (a, b) -> a * b);
        });
        double cells = 1;
        for (Map.Entry<Node, Double> table : combinations.entrySet()) {
            long rows = table.getKey().relation().rows();
            cells *= rows > 0 ? Math.min(table.getValue(), (double) rows) : table.getValue();
        }
        return Double.isNaN(cells)
                ? Double.POSITIVE_INFINITY
                : Math.min(cells, (double) fact.relation().rows());
    }

    /** The axes that are columns. */
    public Stream<Attribute> grouped() {
        return axes.stream().filter(Attribute.class::isInstance).map(Attribute.class::cast);
    }
}
