package dev.rekindle.sql.screen;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.Parsed;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of a view the columns that are made from hidden ones, wherever that leaves its rows as they are. Any other use
 * of a hidden column stays, and the source then rejects the query. It relies on the source's own spelling of a view, which
 * has no {@code *} and no positions in GROUP BY.
 */
final class HiddenOutputs {
    private static final Set<String> AGGREGATES = Words.of("avg count max min sum");
    /** These give one value for each row, which a function such as {@code unnest} does not. */
    private static final Set<String> SCALARS = Words.of("""
            abs age btrim ceil coalesce concat concat_ws date_part date_trunc extract floor greatest initcap least left
            length lower md5 nullif replace right round split_part substr substring timezone to_char trim trunc upper""");

    private final Parsed<Select> parsed;
    private final List<Token> tokens;
    private final Rendering rendering;
    private final Function<From.Named, Set<String>> hiddenIn;

    HiddenOutputs(
            Parsed<Select> parsed,
            List<Token> tokens,
            Rendering rendering,
            Function<From.Named, Set<String>> hiddenIn) {
        this.parsed = parsed;
        this.tokens = tokens;
        this.rendering = rendering;
        this.hiddenIn = hiddenIn;
    }

    /** Returns the places of the view's columns that have gone. */
    Set<Integer> remove() {
        return remove(parsed.tree(), Map.of());
    }

    private Set<Integer> remove(Select select, Map<String, Set<String>> commonTables) {
        List<Select.Block> blocks = new ArrayList<>();
        Set<Integer> places = new HashSet<>();
        if (!find(select, commonTables, blocks, places) || !blocks.stream().allMatch(b -> keepsItsRows(b, places))) {
            return Set.of();
        }
        blocks.forEach(block -> erase(block.outputs(), places));
        return places;
    }

    /** Gathers the branches of a UNION ALL, and their outputs on hidden columns. False if it is any other kind of query. */
    private boolean find(
            Select select, Map<String, Set<String>> outer, List<Select.Block> blocks, Set<Integer> places) {
        if (select.with().recursive()) {
            return false;
        }
        Map<String, Set<String>> commonTables = new HashMap<>(outer);
        for (Select.CommonTable table : select.with().tables()) {
            commonTables.put(
                    table.name(), table.columns().isEmpty() ? removeByName(table.select(), commonTables) : Set.of());
        }
        if (select.body() instanceof Select.SetOperation union) {
            return !union.comparesRows()
                    && select.orderBy().isEmpty()
                    && union.branches().stream().allMatch(branch -> find(branch, commonTables, blocks, places));
        }
        if (!(select.body() instanceof Select.Block block)) {
            return false;
        }
        Map<String, Set<String>> hidden = new HashMap<>();
        block.from().forEach(item -> noteHidden(item, null, commonTables, hidden));
        for (int place = 0; place < block.outputs().size(); place++) {
            if (Walk.parts(List.of(block.outputs().get(place).expression())).stream()
                    .anyMatch(part -> isAmong(part, hidden))) {
                places.add(place);
            }
        }
        return blocks.add(block);
    }

    private void noteHidden(
            From item, @Nullable String alias, Map<String, Set<String>> commonTables, Map<String, Set<String>> hidden) {
        if (item instanceof From.Join join && alias == null) {
            noteHidden(join.left(), null, commonTables, hidden);
            noteHidden(join.right(), null, commonTables, hidden);
        } else if (item instanceof From.Aliased aliased && aliased.columns().isEmpty()) {
            noteHidden(aliased.item(), aliased.alias(), commonTables, hidden);
        } else if (item instanceof From.Derived derived && alias != null) {
            hidden.put(alias, removeByName(derived.select(), commonTables));
        } else if (item instanceof From.Named named) {
            Set<String> ofCommonTable = named.schema() == null ? commonTables.get(named.name()) : null;
            hidden.put(
                    alias == null ? named.name() : alias,
                    ofCommonTable == null ? hiddenIn.apply(named) : ofCommonTable);
        }
    }

    private Set<String> removeByName(Select select, Map<String, Set<String>> commonTables) {
        Set<Integer> places = remove(select, commonTables);
        Select.Body first = select.body();
        while (first instanceof Select.SetOperation union) {
            first = union.branches().get(0).body();
        }
        Set<String> names = new HashSet<>();
        for (int place : places) {
            Select.Output output = ((Select.Block) first).outputs().get(place);
            if (output.alias() != null) {
                names.add(output.alias());
            } else if (output.expression() instanceof Expression.Name name) {
                names.add(name.name());
            }
        }
        return names;
    }

    /** Without GROUP BY, it is its aggregates that make a query's rows into one. */
    private static boolean keepsItsRows(Select.Block block, Set<Integer> places) {
        Set<String> going = new HashSet<>();
        Set<String> staying = new HashSet<>();
        for (int place = 0; place < block.outputs().size(); place++) {
            (places.contains(place) ? going : staying)
                    .addAll(calls(block.outputs().get(place).expression()));
        }
        boolean grouped = !block.groupBy().isEmpty()
                || !Sets.intersection(staying, AGGREGATES).isEmpty();
        return !block.distinct() && (grouped ? Sets.union(SCALARS, AGGREGATES) : SCALARS).containsAll(going);
    }

    private void erase(List<Select.Output> outputs, Set<Integer> places) {
        boolean laterStays = false;
        for (int place = outputs.size() - 1; place >= 0; place--) {
            Select.Output output = outputs.get(place);
            Parsed.Span span = requireNonNull(parsed.spanOf(output.expression()));
            int end = span.end()
                    + (output.alias() == null ? 0 : tokens.get(span.end()).is("as") ? 2 : 1);
            boolean goes = places.contains(place);
            if (goes) {
                rendering.replace(span.start(), end, "");
            }
            if (place < outputs.size() - 1 && (goes || !laterStays)) {
                rendering.replace(end, end + 1, "");
            }
            laterStays |= !goes;
        }
    }

    private static boolean isAmong(Expression part, Map<String, Set<String>> hidden) {
        return part instanceof Expression.Name name
                && (name.qualifier().isEmpty()
                                ? hidden.values().stream()
                                : Stream.ofNullable(hidden.get(Iterables.getLast(name.qualifier()))))
                        .anyMatch(columns -> columns.contains(name.name()));
    }

    /** One over a window leaves the rows as they are, whatever it is. */
    private static Set<String> calls(Expression expression) {
        return Walk.parts(List.of(expression)).stream()
                .flatMap(part -> part instanceof Expression.Call call && call.window() == null
                        ? Stream.of(
                                call.schema() == null || call.schema().equals(Expression.Call.BUILT_IN)
                                        ? call.name()
                                        : call.schema() + "." + call.name())
                        : Stream.<String>empty())
                .collect(Collectors.toSet());
    }
}
