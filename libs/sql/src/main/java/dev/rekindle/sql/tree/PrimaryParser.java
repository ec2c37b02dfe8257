package dev.rekindle.sql.tree;

import dev.rekindle.sql.Token;
import dev.rekindle.sql.Token.Kind;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression.Call;
import dev.rekindle.sql.tree.Expression.Cast;
import dev.rekindle.sql.tree.Expression.Literal;
import dev.rekindle.sql.tree.Expression.Obscure;
import dev.rekindle.sql.tree.Expression.Other;
import dev.rekindle.sql.tree.Expression.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What stands between operators: literals, names, calls, CASE and whatever is in brackets. */
final class PrimaryParser {
    private static final Set<String> KEYWORDS = Words.of("""
            null true false current_date current_time current_timestamp localtime localtimestamp current_user
            current_role session_user user current_catalog current_schema""");
    private static final Set<String> CLOCKS_WITH_PRECISION =
            Words.of("current_time current_timestamp localtime localtimestamp");
    private static final Set<String> OWN_SYNTAX =
            Words.of("coalesce nullif greatest least grouping extract substring position overlay trim");
    private static final Set<String> ARGUMENT_SEPARATORS = Words.of(", from for in placing");
    private static final Set<String> TRIM_SIDES = Words.of("both leading trailing");

    private final Cursor in;
    private final SelectParser selects;
    private final ExpressionParser expressions;

    PrimaryParser(Cursor in, SelectParser selects, ExpressionParser expressions) {
        this.in = in;
        this.selects = selects;
        this.expressions = expressions;
    }

    Expression primary() {
        Token token = in.peek(0);
        if (token.kind() == Kind.STRING || token.kind() == Kind.NUMBER) {
            return literal();
        }
        if (token.kind() == Kind.PARAMETER) {
            in.next();
            return subscripted(new Expression.Parameter());
        }
        if (in.at("(")) {
            return subscripted(bracketed());
        }
        if (!in.peek(1).is("(") && in.takeAny(KEYWORDS)) {
            return new Expression.Keyword(token.text());
        }
        if (in.takeAny(CLOCKS_WITH_PRECISION)) {
            return new Obscure("a clock with a precision", expressions.bracketedList());
        }
        if (in.take("case")) {
            return caseExpression();
        }
        if (in.take("cast")) {
            return in.bracketed(() -> {
                Expression operand = expressions.expression();
                in.expect("as");
                return new Cast(operand, TypeName.read(in));
            });
        }
        if (in.take("array")) {
            return in.at("[") ? array() : new Other(List.of(new Subquery(Subquery.Use.ROWS, selects.subquery())));
        }
        if (in.peek(1).is("(") && in.take("exists")) {
            return new Subquery(Subquery.Use.EXISTS, selects.subquery());
        }
        if (in.peek(1).is("(") && in.take("row")) {
            return new Expression.Row(expressions.bracketedList());
        }
        if (in.peek(1).is("(") && in.takeAny(OWN_SYNTAX)) {
            return new Call(
                    Call.BUILT_IN, token.text(), in.bracketed(() -> keywordArguments(token.text())), List.of(), null);
        }
        Expression typedLiteral = typedLiteral();
        return typedLiteral != null ? typedLiteral : named();
    }

    private Literal literal() {
        int position = in.position();
        return new Literal(in.next(), position);
    }

    private Expression bracketed() {
        if (in.atSubquery()) {
            return new Subquery(Subquery.Use.SCALAR, selects.subquery());
        }
        List<Expression> items = expressions.bracketedList();
        if (items.size() == 1) {
            return items.get(0);
        }
        Expression row = new Expression.Row(items);
        return in.take("overlaps") ? new Other(List.of(row, new Expression.Row(expressions.bracketedList()))) : row;
    }

    private @Nullable Expression typedLiteral() {
        boolean runsOn =
                TypeName.LONG_NAMES.contains(in.peek(0).text()) && in.peek(1).kind() == Kind.WORD;
        if (!in.atName() || (in.peek(1).kind() != Kind.STRING && !runsOn)) {
            return null;
        }
        int start = in.position();
        TypeName type = TypeName.readElement(in);
        if (in.peek(0).kind() != Kind.STRING) {
            in.returnTo(start);
            return null;
        }
        Expression typed = new Cast(literal(), type);
        if (type.name().equals("interval")) {
            TypeName.skipIntervalFields(in);
        }
        return typed;
    }

    private Expression named() {
        List<String> qualifier = new ArrayList<>();
        String name = in.atFunctionWord() ? in.label() : in.name();
        while (in.take(".")) {
            qualifier.add(name);
            if (in.take("*")) {
                return new Expression.Star(qualifier);
            }
            name = in.label();
        }
        if (in.at("(")) {
            return call(qualifier.isEmpty() ? null : qualifier.get(qualifier.size() - 1), name);
        }
        return subscripted(new Expression.Name(qualifier, name));
    }

    private Expression call(@Nullable String schema, String name) {
        in.expect("(");
        in.takeAny(Set.of("distinct", "all"));
        List<Expression> arguments = in.take("*") || in.at(")") ? List.of() : in.commaSeparated(this::argument);
        List<Expression> clauses = new ArrayList<>(selects.orderBy());
        in.expect(")");
        if (in.take("within", "group")) {
            clauses.addAll(in.bracketed(selects::orderBy));
        }
        if (in.take("filter", "(", "where")) {
            clauses.add(expressions.expression());
            in.expect(")");
        }
        Select.Window window = null;
        if (in.take("over")) {
            window = in.at("(") ? in.bracketed(selects::window) : new Select.Window(in.name(), List.of(), List.of());
        }
        return new Call(schema, name, arguments, clauses, window);
    }

    private Expression argument() {
        if (in.take("variadic")) {
            return new Obscure("VARIADIC", List.of(expressions.expression()));
        }
        if (in.peek(1).is("=>") || in.peek(1).is(":=")) {
            in.label();
            in.next();
            return new Other(List.of(expressions.expression()));
        }
        return expressions.expression();
    }

    /** EXTRACT's field comes as a literal, whether or not it is written as one. */
    private List<Expression> keywordArguments(String function) {
        List<Expression> arguments = new ArrayList<>();
        if (function.equals("extract")) {
            arguments.add(literal());
            in.expect("from");
        } else if (function.equals("trim")) {
            in.takeAny(TRIM_SIDES);
            in.take("from");
        }
        do {
            arguments.add(
                    function.equals("position")
                            ? expressions.above(ExpressionParser.Precedence.MEMBERSHIP)
                            : expressions.expression());
        } while (in.takeAny(ARGUMENT_SEPARATORS));
        return arguments;
    }

    private Expression caseExpression() {
        List<Expression> parts = new ArrayList<>();
        if (!in.at("when")) {
            parts.add(expressions.expression());
        }
        while (in.take("when") || in.take("then") || in.take("else")) {
            parts.add(expressions.expression());
        }
        in.expect("end");
        return new Other(parts);
    }

    private Expression array() {
        in.expect("[");
        List<Expression> items = in.at("]")
                ? List.of()
                : in.commaSeparated(() -> in.at("[") ? in.nested(this::array) : expressions.expression());
        in.expect("]");
        return new Other(items);
    }

    private Expression subscripted(Expression base) {
        if (!in.at("[") && !in.at(".")) {
            return base;
        }
        List<Expression> parts = new ArrayList<>(List.of(base));
        boolean selectsField = false;
        while (in.at("[") || in.at(".")) {
            if (in.next().is(".")) {
                selectsField = true;
                if (!in.take("*")) {
                    in.label();
                }
                continue;
            }
            while (!in.take("]")) {
                if (!in.take(":")) {
                    parts.add(expressions.expression());
                }
            }
        }
        return selectsField ? new Obscure("a field of a composite value", parts) : new Other(parts);
    }
}
