package dev.rekindle.sql.tree;

import com.google.common.collect.ImmutableList;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.From.Join;
import dev.rekindle.sql.tree.Select.Block;
import dev.rekindle.sql.tree.Select.Output;
import dev.rekindle.sql.tree.Select.With;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The clauses of a query. */
final class SelectParser {
    private static final Set<String> SET_OPERATORS = Words.of("union intersect except");
    private static final Set<String> AFTER_OUTPUTS = Words.of("from where )");
    private static final Set<String> ROW_WORDS = Words.of("row rows");
    private static final Set<String> FRAME_UNITS = Words.of("rows range groups");
    private static final Set<String> FRAME_SIDES = Words.of("preceding following");

    private final Cursor in;
    private final ExpressionParser expressions;
    private final BiConsumer<Object, Parsed.Span> spans;

    SelectParser(Cursor in, BiConsumer<Object, Parsed.Span> spans) {
        this.in = in;
        this.spans = spans;
        expressions = new ExpressionParser(in, this, spans);
    }

    Expression expression() {
        return expressions.expression();
    }

    Select subquery() {
        return in.bracketed(this::select);
    }

    /** Clauses that follow a bracketed query belong to it, as in PostgreSQL. */
    Select select() {
        With with = in.take("with") ? new With(in.take("recursive"), in.commaSeparated(this::commonTable)) : With.NONE;
        List<Select> branches = new ArrayList<>(List.of(branch()));
        boolean comparesRows = false;
        while (SET_OPERATORS.contains(in.peek(0).text())) {
            if (!in.take("union", "all")) {
                comparesRows = true;
                in.next();
                in.takeAny(Set.of("all", "distinct"));
            }
            branches.add(branch());
        }
        Select inner = branches.size() == 1 ? branches.get(0) : bare(new Select.SetOperation(branches, comparesRows));
        if (!with.tables().isEmpty() && !inner.with().tables().isEmpty()) {
            throw in.unexpected();
        }
        return new Select(
                with.tables().isEmpty() ? inner.with() : with,
                inner.body(),
                ImmutableList.<Expression>builder()
                        .addAll(inner.orderBy())
                        .addAll(orderBy())
                        .build(),
                ImmutableList.<Expression>builder()
                        .addAll(inner.limits())
                        .addAll(limits())
                        .build());
    }

    List<Expression> orderBy() {
        return in.take("order", "by") ? in.commaSeparated(this::sortKey) : List.of();
    }

    Select.Window window() {
        boolean builds = in.atName()
                && !in.at("partition")
                && !FRAME_UNITS.contains(in.peek(0).text());
        String base = builds ? in.name() : null;
        List<Expression> partitionBy = in.take("partition", "by") ? in.commaSeparated(this::expression) : List.of();
        List<Expression> order = new ArrayList<>(orderBy());
        if (in.takeAny(FRAME_UNITS)) {
            in.take("between");
            do {
                frameBound(order);
            } while (in.take("and"));
            if (in.take("exclude") && !in.take("current", "row") && !in.take("no", "others")) {
                in.takeAny(Set.of("group", "ties"));
            }
        }
        return new Select.Window(base, partitionBy, order);
    }

    private void frameBound(List<Expression> offsets) {
        if (!in.take("current", "row")) {
            if (!in.take("unbounded")) {
                offsets.add(expression());
            }
            if (!in.takeAny(FRAME_SIDES)) {
                throw in.unexpected();
            }
        }
    }

    private Expression sortKey() {
        Expression key = expression();
        in.takeAny(Set.of("asc", "desc"));
        if (!in.take("nulls", "first")) {
            in.take("nulls", "last");
        }
        return key;
    }

    private List<Expression> limits() {
        List<Expression> limits = new ArrayList<>();
        while (true) {
            if (in.take("limit") || in.take("offset")) {
                limits.add(in.take("all") ? new Expression.Keyword("null") : expression());
                in.takeAny(ROW_WORDS);
            } else if (in.take("fetch", "first") || in.take("fetch", "next")) {
                limits.add(ROW_WORDS.contains(in.peek(0).text()) ? new Expression.Other(List.of()) : expression());
                in.takeAny(ROW_WORDS);
                if (!in.take("only")) {
                    in.expect("with", "ties");
                }
            } else {
                return limits;
            }
        }
    }

    private Select.CommonTable commonTable() {
        int start = in.position();
        String name = in.name();
        List<String> columns = columnNames();
        in.expect("as");
        if (!in.take("materialized")) {
            in.take("not", "materialized");
        }
        Select.CommonTable table = new Select.CommonTable(name, columns, subquery());
        spans.accept(table, new Parsed.Span(start, in.position()));
        return table;
    }

    private List<String> columnNames() {
        return in.at("(") ? in.bracketed(() -> in.commaSeparated(this::columnName)) : List.of();
    }

    /** A function's alias may give each column a type. */
    private String columnName() {
        String name = in.name();
        if (!in.at(",") && !in.at(")")) {
            TypeName.read(in);
        }
        return name;
    }

    private Select branch() {
        if (in.at("(")) {
            return subquery();
        }
        if (in.take("values")) {
            return bare(new Select.Values(in.commaSeparated(expressions::bracketedList)));
        }
        if (in.take("table")) {
            List<Output> all = List.of(new Output(new Expression.Star(List.of()), null));
            return bare(new Block(false, List.of(), all, List.of(named()), null, List.of(), false, null, Map.of()));
        }
        in.expect("select");
        return bare(block());
    }

    private static Select bare(Select.Body body) {
        return new Select(With.NONE, body, List.of(), List.of());
    }

    private Block block() {
        List<Expression> distinctOn = in.take("distinct", "on") ? expressions.bracketedList() : List.of();
        boolean distinct = !in.take("all") && in.take("distinct");
        List<Output> outputs = AFTER_OUTPUTS.contains(in.peek(0).text()) ? List.of() : in.commaSeparated(this::output);
        List<From> from = in.take("from") ? in.commaSeparated(this::joins) : List.of();
        Expression where = in.take("where") ? expression() : null;
        List<Expression> groupBy = new ArrayList<>();
        boolean groupingSets = false;
        if (in.take("group", "by")) {
            in.takeAny(Set.of("all", "distinct"));
            groupingSets = groupingElements(groupBy);
        }
        Expression having = in.take("having") ? expression() : null;
        Map<String, Select.Window> windows = new LinkedHashMap<>();
        if (in.take("window")) {
            do {
                String name = in.name();
                in.expect("as");
                windows.put(name, in.bracketed(this::window));
            } while (in.take(","));
        }
        return new Block(distinct, distinctOn, outputs, from, where, groupBy, groupingSets, having, windows);
    }

    private Output output() {
        if (in.take("*")) {
            return new Output(new Expression.Star(List.of()), null);
        }
        Expression expression = expression();
        return new Output(expression, in.take("as") || in.atName() ? in.label() : null);
    }

    /** Returns whether there were grouping sets. */
    private boolean groupingElements(List<Expression> keys) {
        boolean sets = false;
        do {
            if (in.take("(", ")")) {
                sets = true;
            } else if (in.take("grouping", "sets") || (in.peek(1).is("(") && in.takeAny(Set.of("rollup", "cube")))) {
                in.bracketed(() -> groupingElements(keys));
                sets = true;
            } else {
                flatten(expression(), keys);
            }
        } while (in.take(","));
        return sets;
    }

    private static void flatten(Expression key, List<Expression> keys) {
        if (key instanceof Expression.Row row) {
            row.operands().forEach(part -> flatten(part, keys));
        } else {
            keys.add(key);
        }
    }

    private From joins() {
        return in.nested(() -> {
            From left = fromItem();
            for (From joined = join(left); joined != null; joined = join(left)) {
                in.deepen();
                left = joined;
            }
            return left;
        });
    }

    private @Nullable From join(From left) {
        if (in.take("cross", "join")) {
            return new Join(Join.Kind.INNER, left, fromItem(), null, List.of(), false);
        }
        boolean natural = in.take("natural");
        Join.Kind kind = in.take("left")
                ? Join.Kind.LEFT
                : in.take("right") ? Join.Kind.RIGHT : in.take("full") ? Join.Kind.FULL : Join.Kind.INNER;
        if (!in.take(kind == Join.Kind.INNER ? "inner" : "outer")
                && kind == Join.Kind.INNER
                && !natural
                && !in.at("join")) {
            return null;
        }
        in.expect("join");
        if (natural) {
            return new Join(kind, left, fromItem(), null, List.of(), true);
        }
        // Until this join has its condition, any further join belongs to its right side.
        From right = joins();
        if (in.take("using")) {
            return new Join(kind, left, right, null, columnNames(), false);
        }
        if (kind == Join.Kind.INNER && !in.at("on")) {
            return crossed(left, right);
        }
        in.expect("on");
        return new Join(kind, left, right, expression(), List.of(), false);
    }

    /** In MySQL a join needs no condition. It is then with the first item that follows, and the rest join to both. */
    private From crossed(From left, From right) {
        if (!(right instanceof Join next)) {
            return new Join(Join.Kind.INNER, left, right, null, List.of(), false);
        }
        if (next.natural() || !next.using().isEmpty() || next.kind().compareTo(Join.Kind.LEFT) > 0) {
            throw in.unexpected();
        }
        return new Join(next.kind(), crossed(left, next.left()), next.right(), next.on(), List.of(), false);
    }

    private From fromItem() {
        boolean lateral = in.take("lateral");
        From item;
        if (in.atSubquery()) {
            item = new From.Derived(subquery(), lateral);
        } else if (in.at("(")) {
            item = in.bracketed(this::joins);
        } else if (!in.at("only")
                && (in.peek(1).is("(") || (in.peek(1).is(".") && in.peek(3).is("(")))) {
            if (!(expressions.primary() instanceof Expression.Call call)) {
                throw in.unexpected();
            }
            in.take("with", "ordinality");
            item = new From.Function(call);
        } else {
            item = named();
        }
        return in.take("as") || in.atName() ? new From.Aliased(item, in.name(), columnNames()) : item;
    }

    private From named() {
        int start = in.position();
        boolean only = in.take("only");
        String schema = null;
        String name = in.name();
        // A third part can only be the current database.
        while (in.take(".")) {
            schema = name;
            name = in.label();
        }
        From named = new From.Named(schema, name, only);
        spans.accept(named, new Parsed.Span(start, in.position()));
        return named;
    }
}
