package dev.rekindle.sources.generated;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.rekindle.sources.generated.Predicates.Operand;
import dev.rekindle.sources.generated.Relation.Column;
import dev.rekindle.testkit.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One random query, which has a single right answer up to the order of its rows and the case of its letters. */
final class Queries {
    private final Dice dice;
    private final List<Relation> relations;
    private final @Nullable List<String> params;
    private int budget;
    private int names;

    /** The values of any parameters are added to {@code params}. The budget is the number of subqueries. */
    Queries(Dice dice, List<Relation> relations, @Nullable List<String> params, int budget) {
        this.dice = dice;
        this.relations = new ArrayList<>(relations);
        this.params = params;
        this.budget = budget;
    }

    boolean mayNest() {
        return budget > 0;
    }

    String quoted(String value) {
        if (params == null || dice.percent(80)) {
            return Sql.literal(value);
        }
        params.add(value);
        return "$" + params.size();
    }

    /** Its text is the relation's name. */
    Relation select(List<Relation> outer) {
        return select(dice.several(1, 4, () -> dice.favouringFirst(List.of(Family.values()))), outer);
    }

    Relation select(List<Family> families, List<Relation> outer) {
        budget--;
        int roll = mayNest() ? dice.below(100) : 100;
        Relation query = roll < 12
                ? withCommonTable(families, outer)
                : roll < 27 ? setOperation(families, outer) : block(families, outer);
        if (dice.percent(84)) {
            return query;
        }
        String limit = dice.oneOf("limit 2", "limit 1", "offset 1", "fetch first 2 rows only", "limit 3 offset 1");
        return query.called(
                "select * from (%s) sorted order by %s %s".formatted(query.name(), positions(families.size()), limit));
    }

    private Relation withCommonTable(List<Family> families, List<Relation> outer) {
        // A common table may hide a real one.
        String name = dice.percent(15) ? "t0" : "w" + names++;
        Relation body = dice.percent(20) && !name.equals("t0") ? recursion(name) : select(outer);
        List<Relation> before = List.copyOf(relations);
        relations.removeIf(relation -> relation.name().equals(name));
        relations.addAll(Collections.nCopies(4, body.called(name)));
        Relation query = block(families, outer);
        relations.clear();
        relations.addAll(before);
        String with = body.name().contains("join " + name + " on") ? "with recursive " : "with ";
        return query.called("(" + with + name + dice.oneOf(" as (", " as materialized (") + body.name() + ") "
                + query.name() + ")");
    }

    private Relation recursion(String name) {
        String sql =
                "select id, k from public.t0 where id = %d union select t0.id, t0.k from public.t0 join %s on t0.id = %2$s.k";
        return new Relation(
                sql.formatted(dice.below(4), name),
                List.of(new Column("id", Family.NUMBER, ""), new Column("k", Family.NUMBER, "")));
    }

    private Relation setOperation(List<Family> families, List<Relation> outer) {
        Relation first = select(families, outer);
        String operator = dice.oneOf("union all", "union all", "union", "intersect", "except", "except all");
        return first.called("(%s) %s (%s)"
                .formatted(first.name(), operator, select(families, outer).name()));
    }

    private Relation block(List<Family> families, List<Relation> outer) {
        List<Relation> scope = new ArrayList<>();
        String from = from(scope, outer);
        Predicates predicates = new Predicates(dice, this, scope, outer);
        List<String> filters = new ArrayList<>(
                dice.several(dice.percent(70) ? 1 : 0, dice.percent(70) ? 1 : 2, () -> predicates.condition(2)));
        if (!outer.isEmpty() && dice.percent(60)) {
            filters.add(predicates.link());
        }
        int style = dice.below(100);
        boolean grouped = style < 28;
        List<String> outputs = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (Family family : families) {
            Operand operand = predicates.operand(family);
            String sql = operand.family() == family ? operand.sql() : "null::" + family.type(dice);
            if (family == Family.FLAG && dice.percent(50)) {
                sql = "(" + predicates.atom() + ")";
            }
            if (grouped && (operand.family() != family || dice.percent(45))) {
                sql = aggregate(family, sql);
            } else if (grouped) {
                keys.add(dice.percent(70) ? sql : String.valueOf(outputs.size() + 1));
            } else if (family == Family.NUMBER && dice.percent(35)) {
                sql = computed(predicates, scope);
            }
            String name = dice.percent(25) && columns.isEmpty() ? dice.oneOf("k", "id", "a") : "c" + names++;
            outputs.add(sql + dice.oneOf(" as ", " ") + name);
            columns.add(new Column(name, family, ""));
        }
        String distinct = style >= 92 ? "distinct " : style >= 86 ? "distinct on (1) " : "";
        String sql = "select " + distinct + String.join(", ", outputs) + " from " + from
                + (filters.isEmpty() ? "" : " where " + String.join(" and ", filters))
                + (grouped ? grouping(keys) : "")
                + (distinct.contains(" on ") ? " order by " + positions(families.size()) : "");
        return new Relation(sql, columns);
    }

    private String aggregate(Family family, String operand) {
        return switch (family) {
            case NUMBER ->
                dice.oneOf("count(*)", "count(%s)", "sum(%s)", "max(%s)", "count(*) filter (where %s > 1)")
                        .formatted(operand);
            case FLAG -> "bool_or(" + operand + ")";
            case UUID -> "max(" + operand + "::text)::uuid";
            default -> dice.oneOf("min(", "max(") + operand + ")";
        };
    }

    private String grouping(List<String> keys) {
        String list = String.join(", ", keys);
        String groupBy = keys.isEmpty()
                ? ""
                : " group by "
                        + (dice.percent(75)
                                ? list
                                : dice.oneOf("rollup (%s)", "cube (%s)", "grouping sets ((%s), ())")
                                        .formatted(list));
        String having = keys.isEmpty() || dice.percent(50)
                ? "count(*) " + dice.oneOf("> 1", "= 0", "< 2")
                : keys.get(0) + dice.oneOf(" is null", " is not null");
        return groupBy + (dice.percent(25) ? " having " + having : "");
    }

    private String computed(Predicates predicates, List<Relation> scope) {
        String one = predicates.column(null).sql();
        String other = predicates.column(null).sql();
        if (dice.percent(30)) {
            return "case when %1$s then 1 when not (%1$s) then 2 else 3 end".formatted(predicates.atom());
        }
        if (mayNest() && dice.percent(30)) {
            return "(select count(*) from (" + select(scope).name() + ") counted)";
        }
        return dice.oneOf(
                        "count(*) over (partition by %1$s)",
                        "rank() over (order by %1$s)",
                        "count(%2$s) over ()",
                        "rank() over (partition by %1$s order by %2$s desc)",
                        "1",
                        "case when %1$s is null then 1 else 2 end",
                        "length(%3$s::text)",
                        "generate_series(1, case when %1$s is null then 0 else 2 end)")
                .formatted(one, other, dice.pick(scope).name());
    }

    private String from(List<Relation> scope, List<Relation> outer) {
        StringBuilder from = new StringBuilder(item(scope, outer));
        // What ON can see: the items since the last comma.
        int joined = 0;
        for (int left = dice.pick(List.of(0, 0, 0, 1, 1, 1, 2)); left > 0; left--) {
            if (dice.percent(10)) {
                joined = scope.size();
                from.append(", ").append(item(scope, outer));
                continue;
            }
            List<Relation> before = List.copyOf(scope.subList(joined, scope.size()));
            String kind = dice.oneOf(
                    " join ", " join ", " join ", " left join ", " left join ", " right join ", " full join ");
            String right = item(scope, outer);
            List<Relation> added = List.of(Iterables.getLast(scope));
            if (dice.percent(12)) {
                right = "(" + right + dice.oneOf(" join ", " left join ") + item(scope, outer) + " on "
                        + new Predicates(dice, this, List.of(Iterables.getLast(scope)), added).link() + ")";
                added = List.copyOf(scope.subList(scope.size() - 2, scope.size()));
            }
            String on = " on " + new Predicates(dice, this, added, before).link();
            if (dice.percent(30)) {
                on += " and "
                        + new Predicates(dice, this, List.copyOf(scope.subList(joined, scope.size())), List.of())
                                .condition(1);
            }
            boolean using = before.size() + added.size() == 2
                    && hasKey(before.get(0))
                    && hasKey(added.get(0))
                    && dice.percent(20);
            from.append(kind).append(right).append(using ? " using (k)" : on);
        }
        return from.toString();
    }

    private static boolean hasKey(Relation relation) {
        return relation.columns().stream()
                .anyMatch(column -> column.name().equals("k") && column.family() == Family.NUMBER);
    }

    private String item(List<Relation> scope, List<Relation> outer) {
        String alias = "r" + names++;
        if (mayNest() && dice.percent(45)) {
            boolean lateral = !scope.isEmpty() && dice.percent(25);
            Relation derived = select(lateral ? List.copyOf(scope) : outer);
            scope.add(derived.called(alias));
            return (lateral ? "lateral (" : "(") + derived.name() + ") " + alias;
        }
        if (dice.percent(3)) {
            scope.add(new Relation(alias, List.of(new Column("k", Family.NUMBER, ""))));
            return dice.oneOf("generate_series(1, 2) ", "(values (1), (3)) ") + alias + "(k)";
        }
        Relation relation = dice.pick(relations);
        scope.add(relation.called(alias));
        String name = (relation.name().startsWith("t") && dice.percent(5) ? "only " : "") + relation.name();
        return (dice.percent(10) ? "(select * from " + name + ")" : name) + " " + alias;
    }

    private static String positions(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(String::valueOf).collect(joining(", "));
    }
}
