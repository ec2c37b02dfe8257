package dev.rekindle.sql.footprint;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Parsed;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Resolves tables, views, subqueries and functions in FROM. */
final class FromItems {
    private FromItems() {}

    /** The items of a FROM list, as one. */
    static Rowset bind(List<From> items, Environment environment) {
        List<Rowset> bound = new ArrayList<>();
        items.forEach(item -> bound.add(bind(item, List.copyOf(bound), environment)));
        return Joins.product(bound);
    }

    /** @param earlier the items to its left, which it can see if it is lateral */
    static Rowset bind(From item, List<Rowset> earlier, Environment environment) {
        environment.derivation().countRelation();
        if (item instanceof From.Aliased aliased) {
            return bind(aliased.item(), earlier, environment).called(null, aliased.alias(), aliased.columns());
        }
        if (item instanceof From.Join join) {
            return Joins.bind(join, earlier, environment);
        }
        if (item instanceof From.Derived derived) {
            boolean lateral =
                    derived.lateral() || environment.derivation().catalog.dialect() == Dialect.DUCKDB;
            return Selects.bind(derived.select(), lateral ? environment.seeing(earlier) : environment);
        }
        if (item instanceof From.Function function) {
            return function(function.call(), environment.seeing(earlier));
        }
        return named((From.Named) item, environment);
    }

    private static Rowset function(Expression.Call call, Environment environment) {
        Expressions arguments = new Expressions(environment);
        arguments.read(call);
        return new Rowset(List.of(Slot.uncounted()), List.of(), Condition.always(), arguments.takeSubqueries())
                .sealed()
                .called(null, call.name(), List.of());
    }

    private static Rowset named(From.Named named, Environment environment) {
        Supplier<Rowset> common =
                named.schema() == null ? environment.commonTables().get(named.name()) : null;
        if (common != null) {
            return common.get();
        }
        Text text = environment.text();
        Catalog.Relation relation = text.derivation().catalog.relation(named.schema(), named.name(), text.role());
        if (relation == null) {
            throw new NotFollowedException("the relation " + named.name());
        }
        Rowset rows = relation instanceof Catalog.Table table
                ? table(table, named.only(), text)
                : view((Catalog.View) relation, text);
        Derivation derivation = text.derivation();
        return rows.called(
                derivation.spelling(relation.name().schema()),
                derivation.spelling(relation.name().name()),
                List.of());
    }

    private static Rowset view(Catalog.View view, Text reader) {
        List<Token> tokens = Lexer.tokens(view.definition());
        Parsed<Select> parsed = Parsed.select(tokens);
        Text text = new Text(reader.derivation(), tokens, parsed, false, view.role());
        return Selects.bind(parsed.tree(), Environment.atTheTopOf(text));
    }

    private static Rowset table(Catalog.Table table, boolean only, Text reader) {
        Derivation derivation = reader.derivation();
        int first = derivation.nextVariable();
        List<Slot> slots = table.attributes().stream()
                .map(column -> new Slot(
                        derivation.spelling(column.name()),
                        Term.of(derivation.newVariable(), column.type()),
                        Usage.ofTableColumn(),
                        true))
                .toList();
        List<Consumer<Condition>> subqueries = new ArrayList<>();
        int afterColumns = derivation.nextVariable();
        Condition visible = visible(table, slots, reader, subqueries);
        // A table that a policy reads matters for the hidden rows too, and a lookup cannot see their keys.
        boolean mayGiveKeys = table.readable() && derivation.nextVariable() == afterColumns;
        return new Rowset(slots, List.of(), visible, needed -> {
            Condition both = Condition.all(needed, visible);
            subqueries.forEach(subquery -> subquery.accept(both));
            Set<String> columns = IntStream.range(0, slots.size())
                    .filter(i -> slots.get(i).usage().isRead())
                    .mapToObj(i -> table.attributes().get(i).name())
                    .collect(Collectors.toSet());
            Map<Catalog.Attribute, List<Glimpse>> glimpses = new HashMap<>();
            for (int i = 0; i < slots.size(); i++) {
                glimpses.put(table.attributes().get(i), slots.get(i).usage().glimpses());
            }
            glimpses.values().removeIf(List::isEmpty);
            derivation.occurrences.add(new Occurrence(table, only, mayGiveKeys, first, columns, glimpses, both));
        });
    }

    /** Under row security a row must pass one permissive policy and every restrictive one. */
    private static Condition visible(
            Catalog.Table table, List<Slot> slots, Text reader, List<Consumer<Condition>> subqueries) {
        if (table.policies() == null) {
            return Condition.always();
        }
        Rowset row = Rowset.withoutTables(slots)
                .called(table.name().schema(), table.name().name(), List.of());
        List<Condition> permissive = new ArrayList<>();
        List<Condition> restrictive = new ArrayList<>();
        for (Catalog.Policy policy : table.policies()) {
            List<Token> tokens = Lexer.tokens(policy.condition());
            Parsed<Expression> parsed = Parsed.expression(tokens);
            Text text = new Text(reader.derivation(), tokens, parsed, false, reader.role());
            Expressions expressions =
                    new Expressions(Environment.atTheTopOf(text).seeing(List.of(row)));
            (policy.permissive() ? permissive : restrictive).add(expressions.condition(parsed.tree()));
            subqueries.add(expressions.takeSubqueries());
        }
        return Condition.all(Condition.any(permissive), Condition.all(restrictive));
    }
}
