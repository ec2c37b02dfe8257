package dev.rekindle.cuboids.star;

import static dev.rekindle.cuboids.star.NotAStarException.present;
import static dev.rekindle.cuboids.star.NotAStarException.require;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.rekindle.cuboids.star.Star.Reference;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Parsed.Span;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An aggregate query, split into what is done here and what is left to the source.
 *
 * <p>Here cells are only picked and added up. Whatever has a meaning in SQL is the source's to work out: a condition on one
 * column, over that column's values, and all the rest over the few rows that remain. Those stand under the query's own names
 * for its tables, so its text is kept, and with it every type, collation, setting and order.
 */
public final class StarQuery {
    private static final String VALUE = "\" value\"";

    private final QueryText text;
    private final Star star;
    private final Schema schema;
    private final Aggregates aggregates;
    private final ListMultimap<Attribute, Expression> filters = LinkedListMultimap.create();
    private final List<Expression> otherConditions = new ArrayList<>();
    /** The expressions in GROUP BY that are of one column, such as its month, by their words. */
    private final Map<List<String>, Expression> grains = new LinkedHashMap<>();

    private final Set<Reference> references = new LinkedHashSet<>();
    private final Set<Attribute> usedWhole = new LinkedHashSet<>();
    private final Set<Attribute> usedInGrains = new LinkedHashSet<>();
    private final Set<Attribute> grouped = new HashSet<>();
    private boolean aggregated;
    private boolean windowed;

    StarQuery(QueryText text, Star star, Schema schema, List<String> outputNames) {
        this.text = text;
        this.star = star;
        this.schema = schema;
        aggregates = new Aggregates(text, star, part -> visit(part, false));
        Select.Block block = text.block;
        require(block.outputs().size() == outputNames.size()
                && Collections.disjoint(text.calledNames(), schema.doubtful()));
        star.conditions.forEach(this::place);
        List<Expression> groups = block.groupBy().stream()
                .map(group -> meantBy(group, outputNames))
                .toList();
        groups.forEach(group -> grouped.addAll(attributesIn(group)));
        // PostgreSQL 15 does not sort by a column that is held equal to something, though a set makes it NULL.
        require(!block.groupingSets() || grouped.stream().noneMatch(this::isEquated));
        groups.stream()
                .filter(group -> !(group instanceof Expression.Name)
                        && text.isWritten(group)
                        && attributesIn(group).size() == 1)
                .forEach(group -> grains.put(text.wordsOf(group), group));
        groups.forEach(group -> visit(group, true));
        for (int i = 0; i < outputNames.size(); i++) {
            Select.Output output = block.outputs().get(i);
            visit(output.expression(), true);
            if (output.alias() == null) {
                text.append(text.spanOf(output.expression()), " as " + QueryText.quoted(outputNames.get(i)) + " ");
            }
        }
        Stream.concat(block.distinctOn().stream(), text.select.orderBy().stream())
                .filter(key -> !(key instanceof Expression.Name name
                        && name.qualifier().isEmpty()
                        && outputNames.contains(name.name())))
                .forEach(key -> visit(key, true));
        Streams.concat(
                        Stream.ofNullable(block.having()),
                        block.windows().values().stream().flatMap(window -> window.expressions().stream()),
                        text.select.limits().stream())
                .forEach(part -> visit(part, true));
        require(aggregated || !groups.isEmpty() || (block.distinct() && !windowed));
    }

    public Needs needs() {
        ImmutableSet.Builder<Axis> axes = ImmutableSet.builder();
        axes.addAll(kept()).addAll(filters.keySet());
        star.dimensions().keySet().forEach(dimension -> axes.add(Axis.Met.of(dimension)));
        return new Needs(star.fact, axes.build(), ImmutableSet.copyOf(measures()));
    }

    /** The axes that the source's last step is given, in order. Cells that differ only in others are added up. */
    public List<Axis> kept() {
        return Streams.concat(
                        usedWhole.stream(),
                        usedInGrains.stream(),
                        measures().stream().flatMap(measure -> measure.scaleAxis().stream()))
                .distinct()
                .toList();
    }

    public List<Measure> measures() {
        return aggregates.measures;
    }

    /** Only cells in which these are true count. */
    public List<Axis.Met> innerJoins() {
        return Maps.filterValues(star.dimensions(), required -> required).keySet().stream()
                .map(Axis.Met::of)
                .toList();
    }

    /** Whether a condition relates the column to another, through which a footprint may have narrowed it by join keys. */
    public boolean relates(Attribute attribute) {
        return joinsOn(attribute)
                || otherConditions.stream()
                        .anyMatch(condition -> attributesIn(condition).contains(attribute));
    }

    /** The columns whose values the source has to sort out first. */
    public List<Attribute> sifted() {
        return List.copyOf(Sets.union(filters.keySet(), Sets.difference(usedInGrains, usedWhole)));
    }

    /**
     * Takes an array of values for each of {@link #sifted}. For each value that passes, it gives the number of its array from
     * zero, its place there from one, and the place of a value that can stand for it.
     */
    public String sifting(int firstParameter) {
        StringJoiner sql = new StringJoiner(" union all ");
        List<Attribute> sifted = sifted();
        for (int i = 0; i < sifted.size(); i++) {
            Attribute attribute = sifted.get(i);
            String alike = grains.values().stream()
                    .filter(grain -> !usedWhole.contains(attribute)
                            && attributesIn(grain).contains(attribute))
                    .map(text::copy)
                    // Equal is not enough: 1.0 would stand for 1.00, although no row that counts may have it.
                    .map("%1$s, row(%1$s)::pg_catalog.text"::formatted)
                    .collect(Collectors.joining(", "));
            sql.add(
                    "select %d, \" place\", %s from pg_catalog.unnest($%d::%s[]) with ordinality \" values\"(%s, \" place\")%s%s"
                            .formatted(
                                    i,
                                    alike.isEmpty()
                                            ? "\" place\""
                                            : "pg_catalog.min(\" place\") over (partition by " + alike + ")",
                                    firstParameter + i,
                                    attribute.field().declaration(),
                                    VALUE,
                                    tables(Map.of(attribute, VALUE)),
                                    where(filters.get(attribute))));
        }
        return sql.toString();
    }

    /** The query itself, on an array for each of {@link #kept} that is a column and then for each of {@link #measures}. */
    public String lastStep(int firstParameter) {
        Map<Attribute, String> columns = new LinkedHashMap<>();
        List<String> types = new ArrayList<>();
        for (Attribute attribute : Iterables.filter(kept(), Attribute.class)) {
            columns.put(attribute, "\" a" + columns.size() + '"');
            types.add(attribute.field().declaration());
        }
        List<String> names = new ArrayList<>(columns.values());
        for (int i = 0; i < measures().size(); i++) {
            names.add(Aggregates.nameOf(i));
            types.add("pg_catalog.numeric");
        }
        String arrays = IntStream.range(0, types.size())
                .mapToObj(i -> "pg_catalog.unnest($%d::%s[])".formatted(firstParameter + i, types.get(i)))
                .collect(Collectors.joining(", "));
        text.replace(
                text.rowSource(),
                "from rows from (%s) \" cells\"(%s)%s%s"
                        .formatted(arrays, String.join(", ", names), tables(columns), where(otherConditions)));
        return text.copy(new Span(0, text.tokens.size()), Map.of());
    }

    /** Gives these columns the names by which the query knows them. */
    private String tables(Map<Attribute, String> columns) {
        ListMultimap<String, String> outputs = LinkedListMultimap.create();
        for (Reference reference : references) {
            String column = columns.get(star.attributeOf(reference));
            if (column != null) {
                outputs.put(reference.alias(), column + " as " + QueryText.quoted(reference.column()));
            }
        }
        return outputs.asMap().entrySet().stream()
                .map(table -> ", lateral (select %s) %s"
                        .formatted(String.join(", ", table.getValue()), QueryText.quoted(table.getKey())))
                .collect(Collectors.joining());
    }

    private String where(List<Expression> conditions) {
        return conditions.isEmpty()
                ? ""
                : conditions.stream().map(text::copy).collect(Collectors.joining(") and (", " where (", ")"));
    }

    private boolean isEquated(Attribute attribute) {
        return joinsOn(attribute)
                || star.conditions.stream()
                        .anyMatch(condition -> condition instanceof Expression.Binary binary
                                && binary.operator().equals("=")
                                && attributesIn(condition).contains(attribute));
    }

    private boolean joinsOn(Attribute attribute) {
        return star.dimensions().keySet().stream()
                .flatMap(dimension -> Axis.Met.of(dimension).attributes())
                .anyMatch(attribute::equals);
    }

    private void place(Expression condition) {
        Set<Attribute> attributes = attributesIn(condition);
        if (attributes.size() == 1) {
            filters.put(Iterables.getOnlyElement(attributes), condition);
        } else {
            otherConditions.add(condition);
            usedWhole.addAll(attributes);
        }
    }

    /** GROUP BY takes a number for that output, and a name for an output only if no table has such a column. */
    private Expression meantBy(Expression group, List<String> outputNames) {
        int output = -1;
        if (group instanceof Expression.Literal literal) {
            output = present(Ints.tryParse(literal.token().text())) - 1;
        } else if (group instanceof Expression.Name name
                && name.qualifier().isEmpty()
                && !star.hasColumn(name.name())) {
            output = outputNames.indexOf(name.name());
        }
        require(output < outputNames.size());
        return output < 0 ? group : text.block.outputs().get(output).expression();
    }

    /** {@code perGroup} is false inside an aggregate. */
    private void visit(Expression expression, boolean perGroup) {
        if (expression instanceof Expression.Call call
                && call.window() == null
                && schema.aggregates().contains(call.name())) {
            aggregated = true;
            aggregates.rewrite(call);
        } else if (perGroup && text.isWritten(expression) && grains.containsKey(text.wordsOf(expression))) {
            usedInGrains.addAll(attributesIn(expression));
        } else if (expression instanceof Expression.Name) {
            // The source lets a primary key in GROUP BY stand for its row's other columns, but cells have no key.
            require(!perGroup || grouped.isEmpty() || grouped.containsAll(attributesIn(expression)));
            usedWhole.addAll(attributesIn(expression));
        } else {
            QueryText.requirePlain(expression);
            windowed |= expression instanceof Expression.Call call && call.window() != null;
            expression.operands().forEach(operand -> visit(operand, perGroup));
        }
    }

    private Set<Attribute> attributesIn(Expression expression) {
        Set<Attribute> attributes = new LinkedHashSet<>();
        QueryText.parts(expression).forEach(part -> {
            if (part instanceof Expression.Name name) {
                attributes.add(expose(name));
            }
        });
        return attributes;
    }

    private Attribute expose(Expression.Name name) {
        Reference reference = star.referenceOf(name);
        Attribute attribute = star.attributeOf(reference);
        require(attribute.field().hasOneSpelling());
        references.add(reference);
        if (name.qualifier().size() != 1) {
            text.replace(
                    text.bareSpanOf(name),
                    QueryText.quoted(reference.alias()) + "." + QueryText.quoted(reference.column()));
        }
        return attribute;
    }
}
