package dev.rekindle.sql.tree;

import dev.rekindle.sql.Token;
import dev.rekindle.sql.Token.Kind;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression.And;
import dev.rekindle.sql.tree.Expression.Binary;
import dev.rekindle.sql.tree.Expression.Call;
import dev.rekindle.sql.tree.Expression.Not;
import dev.rekindle.sql.tree.Expression.Or;
import dev.rekindle.sql.tree.Expression.Other;
import dev.rekindle.sql.tree.Expression.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Operators, by precedence climbing. */
final class ExpressionParser {
    private static final Set<String> MEMBERSHIP_WORDS = Words.of("between in like ilike similar");
    private static final Set<String> QUANTIFIERS = Words.of("any some all");

    private final Cursor in;
    private final SelectParser selects;
    private final PrimaryParser primaries;
    private final BiConsumer<Object, Parsed.Span> spans;

    /** PostgreSQL's, from the loosest. */
    enum Precedence {
        NONE,
        OR,
        AND,
        NOT,
        IS,
        COMPARISON,
        MEMBERSHIP,
        OTHER,
        SUM,
        PRODUCT,
        POWER,
        ZONE,
        COLLATE,
        SIGN,
        CAST
    }

    ExpressionParser(Cursor in, SelectParser selects, BiConsumer<Object, Parsed.Span> spans) {
        this.in = in;
        this.selects = selects;
        this.spans = spans;
        primaries = new PrimaryParser(in, selects, this);
    }

    Expression expression() {
        return above(Precedence.NONE);
    }

    List<Expression> bracketedList() {
        return in.bracketed(() -> in.commaSeparated(this::expression));
    }

    Expression primary() {
        return primaries.primary();
    }

    /** An expression whose operators all bind tighter than the floor. */
    Expression above(Precedence floor) {
        return in.nested(() -> {
            int start = in.position();
            Expression left = prefixed();
            spans.accept(left, new Parsed.Span(start, in.position()));
            for (Precedence next = nextOperator(); next.compareTo(floor) > 0; next = nextOperator()) {
                in.deepen();
                left = applied(left, next);
                spans.accept(left, new Parsed.Span(start, in.position()));
            }
            return left;
        });
    }

    private Expression prefixed() {
        if (in.take("not")) {
            return new Not(above(Precedence.NOT));
        }
        if (in.take("-") || in.take("+")) {
            return new Other(List.of(above(Precedence.SIGN)));
        }
        if (nextOperator() == Precedence.OTHER) {
            operator();
            return new Other(List.of(above(Precedence.OTHER)));
        }
        return primary();
    }

    private Precedence nextOperator() {
        Token token = in.peek(0);
        if (MEMBERSHIP_WORDS.contains(in.peek(token.is("not") ? 1 : 0).text())) {
            return Precedence.MEMBERSHIP;
        }
        return switch (token.text()) {
            case "or" -> Precedence.OR;
            case "and" -> Precedence.AND;
            case "is", "isnull", "notnull" -> Precedence.IS;
            case "=", "<", ">", "<=", ">=", "<>", "!=" -> Precedence.COMPARISON;
            case "+", "-" -> Precedence.SUM;
            case "*", "/", "%" -> Precedence.PRODUCT;
            case "^" -> Precedence.POWER;
            case "at" -> in.at("at", "time", "zone") ? Precedence.ZONE : Precedence.NONE;
            case "collate" -> Precedence.COLLATE;
            case "::" -> Precedence.CAST;
            case "operator" -> in.peek(1).is("(") ? Precedence.OTHER : Precedence.NONE;
            default -> token.kind() == Kind.OPERATOR && !token.is("=>") ? Precedence.OTHER : Precedence.NONE;
        };
    }

    private Expression applied(Expression left, Precedence precedence) {
        return switch (precedence) {
            case OR -> new Or(run(left, "or", precedence));
            case AND -> new And(run(left, "and", precedence));
            case IS -> test(left);
            case MEMBERSHIP -> membership(left);
            case ZONE -> {
                in.expect("at", "time", "zone");
                yield new Call(Call.BUILT_IN, "timezone", List.of(above(precedence), left), List.of(), null);
            }
            case COLLATE -> {
                in.next();
                do {
                    in.label();
                } while (in.take("."));
                yield new Expression.Collate(left);
            }
            case CAST -> {
                in.next();
                yield new Expression.Cast(left, TypeName.read(in));
            }
            default -> binary(left, operator(), precedence);
        };
    }

    private List<Expression> run(Expression first, String word, Precedence precedence) {
        List<Expression> operands = new ArrayList<>(List.of(first));
        while (in.take(word)) {
            operands.add(above(precedence));
        }
        return operands;
    }

    /** One written with its schema keeps it, and so is never taken for a built-in one. */
    private String operator() {
        if (in.take("operator")) {
            return in.bracketed(() -> {
                String schema = in.name();
                in.expect(".");
                return schema + "." + in.next().text();
            });
        }
        String symbol = in.next().text();
        return symbol.equals("!=") ? "<>" : symbol;
    }

    private Expression binary(Expression left, String operator, Precedence precedence) {
        boolean all = in.at("all");
        if (!in.takeAny(QUANTIFIERS)) {
            return new Binary(left, operator, above(precedence));
        }
        Expression elements = in.atSubquery() ? rows() : in.bracketed(this::expression);
        return new Expression.Quantified(left, operator, all, elements);
    }

    private Expression rows() {
        return new Subquery(Subquery.Use.ROWS, selects.subquery());
    }

    private Expression test(Expression operand) {
        Token first = in.next();
        if (!first.is("is")) {
            return negatedIf(first.is("notnull"), new Expression.Is(operand, null));
        }
        boolean negated = in.take("not");
        if (in.take("distinct", "from")) {
            return negatedIf(negated, new Binary(operand, Binary.DISTINCT, above(Precedence.IS)));
        }
        return negatedIf(negated, new Expression.Is(operand, truth()));
    }

    private @Nullable Boolean truth() {
        if (in.take("null") || in.take("unknown")) {
            return null;
        }
        if (in.take("true")) {
            return true;
        }
        in.expect("false");
        return false;
    }

    private Expression membership(Expression operand) {
        boolean negated = in.take("not");
        String word = in.next().text();
        if (word.equals("between")) {
            return negatedIf(negated, between(operand));
        }
        if (word.equals("in")) {
            if (in.atSubquery()) {
                return negatedIf(negated, new Expression.Quantified(operand, "=", false, rows()));
            }
            List<Expression> items = bracketedList();
            return items.size() == 1
                    ? new Binary(operand, negated ? "<>" : "=", items.get(0))
                    : negatedIf(negated, new Expression.In(operand, items));
        }
        if (word.equals("similar")) {
            in.expect("to");
        }
        String operator = (negated ? "!" : "") + (word.equals("like") ? "~~" : word);
        Expression match = binary(operand, operator, Precedence.MEMBERSHIP);
        return in.take("escape") ? new Other(List.of(match, above(Precedence.MEMBERSHIP))) : match;
    }

    private Expression between(Expression operand) {
        boolean symmetric = !in.take("asymmetric") && in.take("symmetric");
        Expression low = above(Precedence.MEMBERSHIP);
        in.expect("and");
        Expression high = above(Precedence.MEMBERSHIP);
        return symmetric
                ? new Or(List.of(within(operand, low, high), within(operand, high, low)))
                : within(operand, low, high);
    }

    private static Expression within(Expression operand, Expression low, Expression high) {
        return new And(List.of(new Binary(operand, ">=", low), new Binary(operand, "<=", high)));
    }

    private static Expression negatedIf(boolean negated, Expression expression) {
        return negated ? new Not(expression) : expression;
    }
}
