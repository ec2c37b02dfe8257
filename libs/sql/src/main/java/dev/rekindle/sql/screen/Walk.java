package dev.rekindle.sql.screen;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds every relation and every column that a tree names. A name that stands for a common table is no relation. */
final class Walk {
    private static final int MAX_USES = 1_000;
    private static final int MAX_CONDITIONS = 200;

    final List<Use> uses = new ArrayList<>();
    final List<Expression.Name> names = new ArrayList<>();

    /** What the items in FROM are called, at any level. */
    final Multiset<String> aliases = HashMultiset.create();

    /** BETWEEN holds its operand twice. */
    private final Set<Expression> seen = Sets.newIdentityHashSet();

    private final Multiset<String> commonTables = HashMultiset.create();

    private record Level(Select.Block block, List<Expression> orderBy, boolean sharesColumns) {}

    Walk select(Select select) {
        List<Select.CommonTable> tables = select.with().tables();
        List<String> declared = Lists.transform(tables, Select.CommonTable::name);
        if (select.with().recursive()) {
            commonTables.addAll(declared);
        }
        for (Select.CommonTable table : tables) {
            select(table.select());
            if (!select.with().recursive()) {
                commonTables.add(table.name());
            }
        }
        if (select.body() instanceof Select.Block block) {
            block(block, select.orderBy());
        } else if (select.body() instanceof Select.SetOperation operation) {
            operation.branches().forEach(this::select);
        } else {
            ((Select.Values) select.body()).rows().forEach(this::expressions);
        }
        expressions(select.orderBy());
        expressions(select.limits());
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
            names.add(name);
        }
        return expressions(expression.operands());
    }

    Walk expressions(List<Expression> expressions) {
        expressions.forEach(this::expression);
        return this;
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
        } else if (item instanceof From.Derived derived) {
            select(derived.select());
        } else if (item instanceof From.Function function) {
            aliases.add(function.call().name(), aliased == null ? 1 : 0);
            expression(function.call());
        } else if (item instanceof From.Named named) {
            aliases.add(named.name(), aliased == null ? 1 : 0);
            if (named.schema() != null || !commonTables.contains(named.name())) {
                uses.add(new Use(named, aliased, level.block(), level.orderBy(), conditions, level.sharesColumns()));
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
