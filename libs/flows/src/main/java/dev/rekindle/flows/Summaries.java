package dev.rekindle.flows;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.dialect.Quoting;
import dev.rekindle.sql.load.Outline;
import dev.rekindle.sql.load.Rollup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Finds, for a plan's loads, other flows of the plan whose tables surely hold their answers. Such a flow has the same source
 * and settings, and its dataset's table is only ever replaced by the whole answer to one query.
 */
final class Summaries {
    private static final String NO_SUCH_COLUMN = "42703";
    private static final String LOOSE_COLLATIONS =
            "select count(*) from pg_catalog.pg_collation where not collisdeterministic";

    private final Surroundings surroundings;
    private final Catalog catalog;
    private final Map<String, Load> loads;
    private final Map<String, Set<String>> reads;
    private final Cancellation cancellation;
    private final Map<String, Optional<Outline>> outlines = new HashMap<>();
    private final Map<String, List<Column>> columns = new HashMap<>();

    /** {@code reads} gains each summary that is chosen. */
    Summaries(
            Surroundings surroundings,
            Catalog catalog,
            Map<String, Load> loads,
            Map<String, Set<String>> reads,
            Cancellation cancellation) {
        this.surroundings = surroundings;
        this.catalog = catalog;
        this.loads = loads;
        this.reads = reads;
        this.cancellation = cancellation;
    }

    /** By flow. It blocks. */
    Map<String, Order.Summary> find() {
        List<Load> candidates =
                loads.values().stream().filter(this::holdsItsAnswer).toList();
        Map<String, Order.Summary> found = new HashMap<>();
        for (Load load : loads.values()) {
            candidates.stream()
                    .filter(held -> mayReadASummary(load)
                            && held.flow().source().equals(load.flow().source())
                            && held.flow().settings().equals(load.flow().settings()))
                    .filter(held -> !waitsFor(held, load))
                    .flatMap(held -> answer(load, held).stream())
                    .findFirst()
                    .ifPresent(summary -> {
                        found.put(load.name(), summary);
                        requireNonNull(reads.get(load.name())).add(summary.flow());
                    });
        }
        return found;
    }

    /** A dataset may write 1.5 as 1.50, which a target that matches rows by their text would take for a new row. */
    private static boolean mayReadASummary(Load load) {
        boolean matchesByText = load.flow().into().target() != null
                && load.flow().key().isEmpty()
                && (load.mode() == Load.Mode.INSERT_NEW || load.mode() == Load.Mode.DELETE_AND_INSERT);
        return load.arguments().isEmpty() && !matchesByText;
    }

    private boolean holdsItsAnswer(Load load) {
        return load.flow().into().dataset() != null
                && load.flow().declaredIn(catalog).isEmpty()
                && load.arguments().isEmpty()
                && load.flow().loads(load.name()).stream()
                        .allMatch(any ->
                                any.mode() == Load.Mode.REPLACE && any.sql().equals(load.sql()));
    }

    /** A flow counts as waiting for itself. */
    private boolean waitsFor(Load first, Load other) {
        return Iterables.contains(
                Traverser.<String>forGraph(flow -> reads.getOrDefault(flow, Set.of()))
                        .breadthFirst(first.name()),
                other.name());
    }

    /** If the source cannot describe either query, the load is left to say so. */
    private Optional<Order.Summary> answer(Load wanted, Load held) {
        try {
            Reader source = new Reader(surroundings.source(wanted.flow().source()), cancellation);
            String table = held.flow().into().table();
            Optional<String> sql = Statement.parse(wanted.sql(), source.dialect())
                            .normalForm()
                            .equals(Statement.parse(held.sql(), source.dialect())
                                    .normalForm())
                    ? Optional.of("select * from " + Quoting.name(table, Dialect.DUCKDB))
                    : source.dialect() != Dialect.POSTGRESQL
                            ? Optional.empty()
                            : outline(wanted)
                                    .flatMap(own -> outline(held)
                                            .flatMap(theirs ->
                                                    Rollup.answer(own, theirs, table, facts(source, held, own))));
            return sql.map(text -> new Order.Summary(
                    held.name(),
                    new Query(requireNonNull(held.flow().into().dataset()), text),
                    columnsOf(source, wanted)));
        } catch (CompletionException | RekindleException failure) {
            cancellation.throwIfCancelled();
            return Optional.empty();
        }
    }

    private Rollup.Facts facts(Reader source, Load held, Outline wanted) {
        Function<String, Query> asking = sql -> Values.query(held.flow(), sql, List.of(), List.of());
        Supplier<Boolean> exact = Suppliers.memoize(
                () -> source.cell(asking.apply(LOOSE_COLLATIONS)).equals("0"));
        return new Rollup.Facts() {
            @Override
            public List<Column> heldColumns() {
                return columnsOf(source, held);
            }

            @Override
            public boolean mayBeInput(String name) {
                try {
                    source.describe(asking.apply(
                            "select " + Quoting.name(name, Dialect.POSTGRESQL) + " from " + wanted.from()));
                    return true;
                } catch (CompletionException failure) {
                    return !RekindleException.of(failure).sqlState().equals(NO_SUCH_COLUMN);
                }
            }

            @Override
            public boolean textIsExact() {
                return exact.get();
            }
        };
    }

    private Optional<Outline> outline(Load load) {
        return outlines.computeIfAbsent(load.name(), name -> Outline.of(load.sql()));
    }

    private List<Column> columnsOf(Reader source, Load load) {
        return columns.computeIfAbsent(
                load.name(), name -> source.describe(Values.query(load.flow(), load.sql(), List.of(), List.of())));
    }
}
