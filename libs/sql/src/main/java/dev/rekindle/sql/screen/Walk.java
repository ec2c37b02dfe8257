package dev.rekindle.sql.screen;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds every relation and every column that a tree names. A name that stands for a common table is no relation. */
public final class Walk {
    private static final int MAX_USES = 1_000;
    private static final int MAX_CONDITIONS = 200;

    final List<Use> uses = new ArrayList<>();

    /** What the items in FROM are called, at any level. */
    final Multiset<String> aliases = HashMultiset.create();

    /** Every expression, once: BETWEEN holds its operand twice. */
    final Set<Expression> seen = Sets.newIdentityHashSet();

    final List<Qualified> qualified = new ArrayList<>();

    final List<Select.CommonTable> declarations = new ArrayList<>();

    /** The names that stand for a common table, each with whether it has an alias. */
    final IdentityHashMap<From.Named, Boolean> commonUses = new IdentityHashMap<>();

    /** Those in any USING. */
    final Set<String> sharedColumns = new HashSet<>();

    boolean hasNaturalJoin;

    /** The items in FROM by what they are called, for each query that encloses the present place, innermost first. */
    private final Deque<ListMultimap<String, From>> scopes = new ArrayDeque<>();

    private final Multiset<String> commonTables = HashMultiset.create();

    /**
     * A table that a column is written with, as in {@code public.sales.amount}.
     *
     * @param nearest the items that its name would stand for there without the schema
     */
    record Qualified(TableName table, List<From> nearest) {}

    private record Level(Select.Block block, List<Expression> orderBy, boolean sharesColumns) {}

    Walk() {}

    public static List<From.Named> relationsIn(Select select) {
        return new Walk()
                .select(select).uses.stream().map(Use::named).distinct().toList();
    }

    Walk select(Select select) {
        List<Select.CommonTable> tables = select.with().tables();
        List<String> declared = Lists.transform(tables, Select.CommonTable::name);
        declarations.addAll(tables);
        if (select.with().recursive()) {
            commonTables.addAll(declared);
        }
        for (Select.CommonTable table : tables) {
            select(table.select());
            if (!select.with().recursive()) {
                commonTables.add(table.name());
            }
        }
        ListMultimap<String, From> scope = ArrayListMultimap.create();
        scopes.push(scope);
        if (select.body() instanceof Select.Block block) {
            block.from().forEach(item -> declare(item, scope));
            block(block, select.orderBy());
        } else if (select.body() instanceof Select.SetOperation operation) {
            operation.branches().forEach(this::select);
        } else {
            ((Select.Values) select.body()).rows().forEach(this::expressions);
        }
        expressions(select.orderBy());
        expressions(select.limits());
        scopes.pop();
        declared.forEach(commonTables::remove);
        return this;
    }

    Walk expression(@Nullable Expression expression) {
        if (expression == null || !seen.add(expression)) {
            return this;
        }
        if (expression instanceof Expression.Subquery subquery) {
            select(subquery.select());
        } else if (expression instanceof Expression.Name name) {
            noteQualifier(name.qualifier());
        } else if (expression instanceof Expression.Star star) {
            noteQualifier(star.qualifier());
        }
        return expressions(expression.operands());
    }

    Walk expressions(List<Expression> expressions) {
        expressions.forEach(this::expression);
        return this;
    }

    /** These and every expression in them, short of those in a subquery. */
    static Set<Expression> parts(List<Expression> wholes) {
        Set<Expression> parts = Sets.newIdentityHashSet();
        Deque<Expression> pending = new ArrayDeque<>(wholes);
        for (Expression part = pending.poll(); part != null; part = pending.poll()) {
            if (parts.add(part)) {
                pending.addAll(part.operands());
            }
        }
        return parts;
    }

    private void noteQualifier(List<String> qualifier) {
        if (qualifier.size() >= 2) {
            TableName table = new TableName(qualifier.get(qualifier.size() - 2), qualifier.get(qualifier.size() - 1));
            scopes.stream()
                    .filter(scope -> scope.containsKey(table.name()))
                    .findFirst()
                    .ifPresent(scope -> qualified.add(new Qualified(table, scope.get(table.name()))));
        }
    }

    private static void declare(From item, ListMultimap<String, From> scope) {
        if (item instanceof From.Aliased aliased) {
            scope.put(aliased.alias(), item);
            if (aliased.item() instanceof From.Join) {
                declare(aliased.item(), scope);
            }
        } else if (item instanceof From.Join join) {
            declare(join.left(), scope);
            declare(join.right(), scope);
        } else if (item instanceof From.Named named) {
            scope.put(named.name(), item);
        } else if (item instanceof From.Function function) {
            scope.put(function.call().name(), item);
        }
    }

    private void block(Select.Block block, List<Expression> orderBy) {
        Level level = new Level(block, orderBy, block.from().stream().anyMatch(Walk::sharesColumns));
        List<Expression> conditions = plus(List.of(), block.where());
        block.from().forEach(item -> from(item, null, level, conditions));
        expressions(block.distinctOn()).expressions(Lists.transform(block.outputs(), Select.Output::expression));
        expression(block.where()).expressions(block.groupBy()).expression(block.having());
        block.windows().values().forEach(window -> expressions(window.expressions()));
    }

    private void from(From item, From.@Nullable Aliased aliased, Level level, List<Expression> conditions) {
        if (item instanceof From.Aliased outer) {
            aliases.add(outer.alias());
            from(outer.item(), outer, level, outer.item() instanceof From.Named ? conditions : List.of());
        } else if (item instanceof From.Join join) {
            List<Expression> both = plus(conditions, join.on());
            boolean inner = join.kind() == From.Join.Kind.INNER;
            from(join.left(), null, level, inner || join.kind() == From.Join.Kind.RIGHT ? both : conditions);
            from(join.right(), null, level, inner || join.kind() == From.Join.Kind.LEFT ? both : conditions);
            expression(join.on());
            sharedColumns.addAll(join.using());
            hasNaturalJoin |= join.natural();
        } else if (item instanceof From.Derived derived) {
            select(derived.select());
        } else if (item instanceof From.Function function) {
            aliases.add(function.call().name(), aliased == null ? 1 : 0);
            expression(function.call());
        } else if (item instanceof From.Named named) {
            aliases.add(named.name(), aliased == null ? 1 : 0);
            if (named.schema() != null || !commonTables.contains(named.name())) {
                uses.add(new Use(named, aliased, level.block(), level.orderBy(), conditions, level.sharesColumns()));
            } else {
                commonUses.put(named, aliased != null);
            }
            if (uses.size() > MAX_USES) {
                throw new NotFollowedException("more than " + MAX_USES + " relations");
            }
        }
    }

    private static List<Expression> plus(List<Expression> conditions, @Nullable Expression more) {
        return Stream.concat(conditions.stream(), Stream.ofNullable(more).flatMap(Walk::conjuncts))
                .limit(MAX_CONDITIONS)
                .toList();
    }

    private static Stream<Expression> conjuncts(Expression condition) {
        return condition instanceof Expression.And and
                ? and.operands().stream().flatMap(Walk::conjuncts)
                : Stream.of(condition);
    }

    private static boolean sharesColumns(From item) {
        if (item instanceof From.Aliased aliased) {
            return sharesColumns(aliased.item());
        }
        return item instanceof From.Join join
                && (join.natural()
                        || !join.using().isEmpty()
                        || sharesColumns(join.left())
                        || sharesColumns(join.right()));
    }
}
