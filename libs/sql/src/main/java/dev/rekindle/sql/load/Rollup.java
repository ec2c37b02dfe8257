package dev.rekindle.sql.load;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.dialect.Quoting;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Select;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Answers one PostgreSQL query, in DuckDB's SQL, from a table that holds the answer to another with the same FROM. It only
 * picks columns, filters by constants, groups again and adds up, and only on types that the two treat exactly alike.
 */
public final class Rollup {
    private static final Set<String> NUMBERS = Set.of("smallint", "integer", "bigint", "numeric");
    private static final Set<String> TIMES = Set.of("date", "timestamp without time zone", "timestamp with time zone");
    private static final Set<String> TEXTS = Set.of("text", "character varying");
    private static final Set<String> EQUALITY = Set.of("=", "<>");
    private static final Set<String> ORDER = Set.of("=", "<>", "<", "<=", ">", ">=");

    private final Outline wanted;
    private final Outline held;
    private final Facts facts;
    /** By the text of the expression that it holds. */
    private final Map<String, Column> columns = new HashMap<>();

    /** What only the source knows. */
    public interface Facts {
        /** Those of the query whose answer is held. */
        List<Column> heldColumns();

        /** Whether FROM may have a column of this name. */
        boolean mayBeInput(String name);

        /** Whether texts are equal only if their bytes are. */
        boolean textIsExact();
    }

    private Rollup(Outline wanted, Outline held, Facts facts) {
        this.wanted = wanted;
        this.held = held;
        this.facts = facts;
    }

    /** Its columns are the wanted ones in their order, perhaps of wider types. Empty unless the table surely holds them. */
    public static Optional<String> answer(Outline wanted, Outline held, String table, Facts facts) {
        List<String> own = Lists.transform(wanted.conditions(), wanted::textOf);
        boolean mayHold = wanted.from().equals(held.from())
                && held.conditions().stream().map(held::textOf).allMatch(text -> !text.isEmpty() && own.contains(text))
                && (!held.isAggregated()
                        || (wanted.isAggregated() && !held.block.groupBy().isEmpty()));
        try {
            return mayHold ? Optional.of(new Rollup(wanted, held, facts).sql(table)) : Optional.empty();
        } catch (NotHeldException e) {
            return Optional.empty();
        }
    }

    private String sql(String table) {
        indexColumns();
        Set<String> groups = new LinkedHashSet<>();
        wanted.block.groupBy().forEach(group -> groups.add(nameOf(comparable(grouped(group)))));
        StringJoiner outputs = new StringJoiner(", ");
        for (Select.Output output : wanted.block.outputs()) {
            Expression value = output.expression();
            if (Outline.hasAggregate(value)) {
                outputs.add(aggregate(value));
            } else if (value instanceof Expression.Star) {
                require(!wanted.isAggregated() && holdsWholeRows());
                facts.heldColumns().forEach(column -> outputs.add(nameOf(column)));
            } else if (wanted.isAggregated()) {
                // It has one value in each group, so grouping by it too changes nothing.
                require(!groups.isEmpty());
                groups.add(nameOf(comparable(value)));
                outputs.add(nameOf(column(value)));
            } else {
                outputs.add(nameOf(column(value)));
            }
        }
        Set<String> applied = Set.copyOf(Lists.transform(held.conditions(), held::textOf));
        List<String> filters = wanted.conditions().stream()
                .filter(condition -> !applied.contains(wanted.textOf(condition)))
                .map(this::filter)
                .toList();
        return "select " + outputs + " from " + Quoting.name(table, Dialect.DUCKDB)
                + (filters.isEmpty() ? "" : " where " + String.join(" and ", filters))
                + (groups.isEmpty() ? "" : " group by " + String.join(", ", groups));
    }

    private boolean holdsWholeRows() {
        return held.readsOneTable()
                && held.block.outputs().size() == 1
                && held.block.outputs().get(0).expression() instanceof Expression.Star;
    }

    private void indexColumns() {
        List<Select.Output> outputs = held.block.outputs();
        if (holdsWholeRows()) {
            facts.heldColumns().forEach(column -> columns.put(Quoting.name(column.name(), Dialect.POSTGRESQL), column));
            return;
        }
        require(outputs.stream().noneMatch(output -> output.expression() instanceof Expression.Star));
        for (int i = 0; i < outputs.size(); i++) {
            columns.put(
                    held.textOf(outputs.get(i).expression()),
                    facts.heldColumns().get(i));
        }
        columns.remove("");
    }

    /** GROUP BY takes a number for that output, and a name for an output only if FROM has no such column. */
    private Expression grouped(Expression group) {
        List<Select.Output> outputs = wanted.block.outputs();
        if (group instanceof Expression.Literal literal) {
            Integer place = Ints.tryParse(literal.token().text());
            require(place != null && place >= 1 && place <= outputs.size());
            return outputs.get(requireNonNull(place) - 1).expression();
        }
        if (group instanceof Expression.Name name && name.qualifier().isEmpty()) {
            for (Select.Output output : outputs) {
                if (name.name().equals(output.alias()) && !facts.mayBeInput(name.name())) {
                    return output.expression();
                }
            }
        }
        return group;
    }

    private String aggregate(Expression value) {
        if (!(value instanceof Expression.Call call) || !wanted.isBare(call)) {
            throw new NotHeldException();
        }
        if (call.name().equals("count")) {
            return held.isAggregated()
                    ? "coalesce(sum(%s), 0)".formatted(nameOf(column(call)))
                    : "count(%s)"
                            .formatted(
                                    call.arguments().isEmpty()
                                            ? "*"
                                            : nameOf(column(call.arguments().get(0))));
        }
        require(Set.of("sum", "min", "max").contains(call.name())
                && call.arguments().size() == 1);
        Column column = column(held.isAggregated() ? call : call.arguments().get(0));
        require(NUMBERS.contains(column.type()) || (!call.name().equals("sum") && TIMES.contains(column.type())));
        return "%s(%s)".formatted(call.name(), nameOf(column));
    }

    private String filter(Expression condition) {
        if (condition instanceof Expression.And and) {
            return and.operands().stream().map(this::filter).collect(Collectors.joining(" and ", "(", ")"));
        }
        if (condition instanceof Expression.Or or) {
            return or.operands().stream().map(this::filter).collect(Collectors.joining(" or ", "(", ")"));
        }
        if (condition instanceof Expression.Not not) {
            return "(not " + filter(not.operand()) + ")";
        }
        if (condition instanceof Expression.In in) {
            return in.items().stream()
                    .map(item -> compared(in.operand(), "=", item))
                    .collect(Collectors.joining(" or ", "(", ")"));
        }
        if (condition instanceof Expression.Is is && is.truth() == null) {
            return "(" + nameOf(comparable(is.operand())) + " is null)";
        }
        if (condition instanceof Expression.Binary binary) {
            return compared(binary.left(), binary.operator(), binary.right());
        }
        Column flag = column(condition);
        require(flag.type().equals("boolean"));
        return nameOf(flag);
    }

    private String compared(Expression left, String operator, Expression right) {
        Column column = comparable(left);
        String constant =
                right instanceof Expression.Literal literal ? literal.token().text() : "";
        boolean alike = TEXTS.contains(column.type())
                ? EQUALITY.contains(operator) && constant.startsWith("'") && !constant.contains("\n")
                : ORDER.contains(operator)
                        && (NUMBERS.contains(column.type())
                                ? constant.matches("\\d{1,12}(\\.\\d{1,6})?")
                                : column.type().equals("date") && constant.matches("'\\d{4}-\\d\\d-\\d\\d'"));
        require(alike);
        return "(%s %s %s)".formatted(nameOf(column), operator, constant);
    }

    private Column comparable(Expression expression) {
        Column column = column(expression);
        String type = column.type();
        require(NUMBERS.contains(type)
                || TIMES.contains(type)
                || type.equals("boolean")
                || type.equals("uuid")
                || (TEXTS.contains(type) && facts.textIsExact()));
        return column;
    }

    private Column column(Expression expression) {
        Column column = columns.get(wanted.textOf(expression));
        if (column == null) {
            throw new NotHeldException();
        }
        return column;
    }

    private static String nameOf(Column column) {
        return Quoting.name(column.name(), Dialect.DUCKDB);
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new NotHeldException();
        }
    }

    private static final class NotHeldException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
