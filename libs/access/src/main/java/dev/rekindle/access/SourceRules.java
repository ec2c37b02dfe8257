package dev.rekindle.access;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Rule;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sql.Template;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One source's rules. Callers whose rules bind to the same text get the same {@link Entitlement}, which is worked out
 * once, so a new caller costs only the binding of the rules that are addressed to it.
 */
final class SourceRules {
    static final Index<Map<String, SourceRules>> INDEX = new Index<>(SourceRules::bySource, Kinds.RULE);
    static final SourceRules NONE = new SourceRules();
    static final Restrictions NO_RULES = Restrictions.of(Map.of());

    private static final long MEMORY = 32L << 20;
    private static final String NO_ROWS = "false";
    private static final String ALL_ROWS = "true";
    private static final String NO_VALUE = "null";
    private static final TableRule CLOSED = new TableRule(NO_ROWS, Map.of(), Set.of());

    private final BySubject<Compiled> rules = new BySubject<>();
    /** Those with a permissive filter, which show no rows unless one applies. */
    private final Set<TableName> closed = new HashSet<>();

    private final LoadingCache<Set<Effect>, Entitlement> entitlements = Caffeine.newBuilder()
            .maximumWeight(MEMORY)
            .weigher(SourceRules::weight)
            .executor(Runnable::run)
            .build(this::combine);

    /**
     * What the rules leave a caller.
     *
     * @param evaluates some filter or mask is more than a constant, so a setting might change what it gives
     */
    record Entitlement(Restrictions restrictions, boolean evaluates) {}

    /** What one rule does to one caller. */
    private record Effect(
            TableName table,
            @Nullable String filter,
            boolean restrictive,
            Map<String, String> masks,
            Set<String> hidden) {}

    private static final class Compiled {
        final Rule rule;
        final TableName table;
        final @Nullable Template filter;
        final Map<String, Template> masks;
        final Set<String> hidden;

        Compiled(Rule rule) {
            this.rule = rule;
            this.table = rule.tableName();
            this.filter = rule.filter() == null ? null : Template.of(rule.filter());
            this.masks = Map.copyOf(Maps.transformValues(rule.maskedColumns(), Template::of));
            this.hidden = rule.hiddenColumns();
        }

        /** When an attribute in the condition is missing, the rule still takes away, but gives nothing. */
        Optional<Effect> effectOn(Identity who) {
            boolean certain = true;
            for (Map.Entry<String, List<String>> condition : rule.when().entrySet()) {
                Set<String> held = who.attribute(condition.getKey());
                certain &= !held.isEmpty();
                if (!held.isEmpty() && Collections.disjoint(held, condition.getValue())) {
                    return Optional.empty();
                }
            }
            if (who.isAmong(rule.except())) {
                return Optional.empty();
            }
            String bound = filter != null && (certain || rule.restrictive())
                    ? filter.withConstants(who::valuesOf).orElse(NO_ROWS)
                    : null;
            Map<String, String> boundMasks = Map.copyOf(Maps.transformValues(
                    masks, mask -> mask.withConstants(who::valuesOf).orElse(NO_VALUE)));
            return Optional.of(new Effect(table, bound, rule.restrictive(), boundMasks, hidden));
        }
    }

    private SourceRules() {}

    private static Map<String, SourceRules> bySource(Catalog catalog) {
        Map<String, SourceRules> bySource = new HashMap<>();
        for (Entity<Rule> entity : catalog.all(Kinds.RULE)) {
            Compiled compiled = new Compiled(entity.spec());
            SourceRules source = bySource.computeIfAbsent(compiled.rule.source(), name -> new SourceRules());
            source.rules.add(compiled.rule.to(), compiled);
            if (compiled.filter != null && !compiled.rule.restrictive()) {
                source.closed.add(compiled.table);
            }
        }
        return bySource;
    }

    Entitlement entitlementOf(Identity who) {
        return entitlements.get(rules.addressedTo(who).stream()
                .flatMap(rule -> rule.effectOn(who).stream())
                .collect(Collectors.toUnmodifiableSet()));
    }

    private Entitlement combine(Set<Effect> effects) {
        Map<TableName, TableRule> tables = new HashMap<>();
        closed.forEach(table -> tables.put(table, CLOSED));
        boolean evaluates = false;
        for (List<Effect> onTable :
                effects.stream().collect(Collectors.groupingBy(Effect::table)).values()) {
            TableName table = onTable.get(0).table();
            TableRule rule = columnsOf(onTable, filterOf(onTable, closed.contains(table)));
            if (!rule.equals(TableRule.OPEN) || closed.contains(table)) {
                tables.put(table, rule);
            }
            evaluates |= (rule.filter() != null && !rule.filter().equals(NO_ROWS))
                    || !rule.masks().values().stream().allMatch(NO_VALUE::equals);
        }
        return new Entitlement(Restrictions.of(tables), evaluates);
    }

    private static @Nullable String filterOf(List<Effect> effects, boolean closed) {
        SortedSet<String> anyOf = new TreeSet<>();
        SortedSet<String> allOf = new TreeSet<>();
        for (Effect effect : effects) {
            if (effect.filter() != null) {
                (effect.restrictive() ? allOf : anyOf).add(effect.filter());
            }
        }
        anyOf.remove(NO_ROWS);
        if (closed && !anyOf.contains(ALL_ROWS)) {
            allOf.add(anyOf.isEmpty() ? NO_ROWS : join(anyOf, "or"));
        }
        allOf.remove(ALL_ROWS);
        return allOf.isEmpty() ? null : allOf.contains(NO_ROWS) ? NO_ROWS : join(allOf, "and");
    }

    /** Neither of two masks can be known to show less than the other, so a column with both shows nothing. */
    private static TableRule columnsOf(List<Effect> effects, @Nullable String filter) {
        Map<String, String> masks = new HashMap<>();
        Set<String> hidden = new HashSet<>();
        for (Effect effect : effects) {
            hidden.addAll(effect.hidden());
            effect.masks()
                    .forEach((column, mask) ->
                            masks.merge(column, mask, (one, other) -> one.equals(other) ? one : NO_VALUE));
        }
        masks.keySet().removeAll(hidden);
        return new TableRule(filter, masks, hidden);
    }

    private static String join(SortedSet<String> conditions, String operator) {
        return conditions.size() == 1
                ? conditions.first()
                : "(" + String.join(") " + operator + " (", conditions) + ")";
    }

    private static int weight(Set<Effect> effects, Entitlement entitlement) {
        long text = effects.stream().mapToLong(e -> e.toString().length()).sum();
        return Ints.saturatedCast(
                200 + 3 * text + 8L * entitlement.restrictions().tables().size());
    }
}
