package dev.rekindle.sources.generated;

import dev.rekindle.testkit.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random conditions and scalar expressions over the columns in scope. Some are invalid, and the source says which. */
final class Predicates {
    private final Dice dice;
    private final Queries queries;
    private final List<Relation> inner;
    private final List<Relation> outer;

    record Operand(String sql, Family family) {}

    Predicates(Dice dice, Queries queries, List<Relation> inner, List<Relation> outer) {
        this.dice = dice;
        this.queries = queries;
        this.inner = inner;
        this.outer = outer;
    }

    String condition(int depth) {
        int roll = dice.below(100);
        if (depth == 0 || roll < 50) {
            return atom();
        }
        if (roll < 76) {
            String joined = condition(depth - 1) + dice.oneOf(" and ", " and ", " or ") + condition(depth - 1);
            return dice.percent(70) ? "(" + joined + ")" : joined;
        }
        if (roll < 82) {
            return dice.oneOf("not (%s)", "not %s").formatted(condition(depth - 1));
        }
        if (roll < 86) {
            return dice.oneOf(
                            "(%s) is true",
                            "%s is false", "%s is not true", "(%s) is not false", "(%s) is null", "(%s) = false")
                    .formatted(condition(depth - 1));
        }
        return queries.mayNest() ? subquery() : atom();
    }

    /** An equality between a column here and one of the relations around. */
    String link() {
        Operand here = column(inner, dice.percent(70) ? Family.NUMBER : null);
        Operand there = column(outer, here.family());
        return here.family() == there.family()
                ? here.sql() + (dice.percent(90) ? " = " : " " + operator() + " ") + there.sql()
                : atom();
    }

    /** Of the family if there is one. */
    Operand column(@Nullable Family family) {
        return column(!outer.isEmpty() && dice.percent(10) ? outer : inner, family);
    }

    Operand operand(@Nullable Family family) {
        Operand column = column(family);
        if (dice.percent(column.family() == Family.TIME ? 45 : 85)) {
            return column;
        }
        String unit = dice.oneOf("year", "quarter", "month", "week", "day", "hour");
        String form =
                switch (column.family()) {
                    case NUMBER ->
                        dice.oneOf(
                                "%s::numeric",
                                "%s::float8", "(%s + 1)", "coalesce(%s, 1)", "(- %s)", "%s::numeric(30,0)");
                    case TEXT -> dice.oneOf("lower(%s)", "upper(%s)", "coalesce(%s, 'a')", "(%s collate caseless)");
                    case TIME ->
                        dice.oneOf(
                                "%s::date",
                                "cast(%s as timestamp)",
                                "%s::timestamptz",
                                "date(%s)",
                                "%s::timestamp(0)",
                                "date_trunc('" + unit + "', %s)",
                                "date_trunc('" + unit + "', %s)::date",
                                "(%s at time zone 'UTC')",
                                "(%s at time zone 'America/Sao_Paulo')",
                                "date_trunc('" + unit + "', %s at time zone 'Pacific/Apia')",
                                "(%s + interval '1 day')");
                    default -> "%s";
                };
        return new Operand(form.formatted(column.sql()), column.family());
    }

    private Operand column(List<Relation> scope, @Nullable Family family) {
        Relation relation = dice.pick(scope);
        List<Relation.Column> fitting = relation.columns().stream()
                .filter(column -> column.family() == family)
                .toList();
        Relation.Column column = dice.pick(fitting.isEmpty() ? relation.columns() : fitting);
        long namesakes = Stream.concat(inner.stream(), scope.equals(inner) ? Stream.of() : outer.stream())
                .flatMap(other -> other.columns().stream())
                .filter(other -> other.name().equals(column.name()))
                .count();
        return new Operand(
                (namesakes == 1 && dice.percent(50) ? "" : relation.name() + ".") + column.name(), column.family());
    }

    String atom() {
        Operand operand = operand(null);
        String sql = operand.sql();
        Family family = operand.family();
        String not = dice.percent(25) ? " not" : "";
        int roll = dice.below(100);
        if (family == Family.TIME && roll < 25) {
            return datePart(sql);
        }
        if (family == Family.TEXT && roll < 25) {
            return dice.oneOf("%s", "%s", "%s::text", "lower(%s)", "upper(%s)").formatted(sql)
                    + not
                    + dice.oneOf(" like ", " like ", " ilike ")
                    + queries.quoted(dice.oneOf(
                            "a%",
                            "a", "a_", "%", "a\\%", "a\\_%", "a%b", "A%", "a %", "%b", "%A%", "_B", "%\\%%", "%É%",
                            "%k", "%ı", "%i%", "%a%b"));
        }
        if (family == Family.FLAG && roll < 50) {
            return sql;
        }
        String list = String.join(", ", dice.several(1, 3, () -> constant(family)));
        return switch (dice.below(16)) {
            case 0, 1 -> sql + not + " in (" + list + ")";
            case 2 -> sql + " is" + not + " null";
            case 3, 4 ->
                sql + not + dice.oneOf(" between ", " between ", " between symmetric ") + constant(family) + " and "
                        + constant(family);
            case 5 -> sql + " " + operator() + dice.oneOf(" any (", " all (") + array(family) + ")";
            case 6 -> sql + " is" + not + " distinct from " + constant(family);
            case 7 -> constant(family) + " " + operator() + " " + sql;
            case 8 -> comparedWithColumn(operand);
            case 9 -> unusual(operand);
            default -> sql + " " + operator() + " " + constant(family);
        };
    }

    private String comparedWithColumn(Operand left) {
        Operand right = operand(left.family());
        return left.sql() + " " + operator() + " " + (right.family() == left.family() ? right : left).sql();
    }

    private String unusual(Operand operand) {
        String constant = constant(operand.family());
        return dice.oneOf(
                        "(%1$s = %2$s or %2$s is null)",
                        "case when %1$s = %2$s then false else true end",
                        "(%1$s, 1) = (%2$s, 1)",
                        "1 = 0",
                        "'' = ''",
                        "%1$s = (select %2$s)",
                        "nullif(%1$s, %2$s) is null",
                        "current_setting('app.key')::int = 2")
                .formatted(operand.sql(), constant);
    }

    private String datePart(String time) {
        String year = dice.oneOf(
                                "extract(year from %s)",
                                "date_part('year', %s)", "cast(trunc(extract(year from %s)) as numeric)")
                        .formatted(time)
                + " " + operator() + " "
                + dice.oneOf("2018", "2018", "2019", "'2018'", "2018.5", "-1", "0", "1", "extract(year from now())");
        String part = "extract(%s from %s) %s %s"
                .formatted(
                        dice.oneOf("month", "month", "quarter", "day"),
                        time,
                        operator(),
                        dice.oneOf("11", "1", "4", "12"));
        return dice.oneOf(year, year, part, "(" + year + " and " + part + ")");
    }

    private String subquery() {
        List<Relation> around = Stream.concat(inner.stream(), outer.stream()).toList();
        Operand operand = operand(dice.percent(60) ? Family.NUMBER : null);
        String rows = queries.select(List.of(operand.family()), around).name();
        return switch (dice.below(6)) {
            case 0, 1 -> dice.oneOf("", "not ") + "exists (" + rows + ")";
            case 2, 3 -> operand.sql() + dice.oneOf(" in (", " in (", " not in (") + rows + ")";
            case 4 -> operand.sql() + " " + operator() + dice.oneOf(" any (", " all (") + rows + ")";
            default -> operand.sql() + " " + operator() + " (select * from (" + rows + ") one order by 1 limit 1)";
        };
    }

    private String operator() {
        return dice.oneOf("=", "=", "=", "=", "<>", "!=", "<", "<=", ">", ">=");
    }

    private String array(Family family) {
        String elements = String.join(
                ",",
                dice.several(
                        0,
                        3,
                        () -> dice.percent(10)
                                ? "null"
                                : '"' + family.value(dice).replace("\\", "\\\\") + '"'));
        return family == Family.NUMBER && dice.percent(50)
                ? "array[" + constant(family) + ", 2]"
                : queries.quoted("{" + elements + "}");
    }

    private String constant(Family family) {
        String value = family.value(dice);
        if (dice.percent(3)) {
            return "null";
        }
        if (dice.percent(family == Family.NUMBER ? 15 : 55)) {
            return queries.quoted(value);
        }
        String literal = Sql.literal(value);
        return switch (family) {
            case NUMBER ->
                dice.percent(70)
                        ? value
                        : dice.oneOf(
                                "1.5",
                                "1 + 1",
                                "2.00",
                                "'NaN'::numeric",
                                "2::float8",
                                "-0.25",
                                "1e30",
                                "chosen_key()",
                                "current_setting('app.key')::int");
            case TEXT ->
                dice.oneOf(
                                "%s::text",
                                "%s::varchar",
                                "%s::char(3)",
                                "%s::citext",
                                "%s::name",
                                "lower(%s)",
                                "(%s collate caseless)",
                                "N%s",
                                "%s::char")
                        .formatted(literal);
            case TIME ->
                dice.percent(80)
                        ? dice.oneOf(
                                        "date %s",
                                        "%s::timestamp",
                                        "timestamp with time zone %s",
                                        "cast(%s as date) + 1",
                                        "%s::timestamptz - interval '1' hour")
                                .formatted(literal)
                        : dice.oneOf(
                                "current_date",
                                "current_date - 30",
                                "date_trunc('month', now())",
                                "cast(now() + interval '-1 day' as date)");
            case FLAG -> value;
            case MOOD -> literal + "::mood";
            case UUID -> literal + "::uuid";
        };
    }
}
