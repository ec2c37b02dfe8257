package dev.rekindle.sql.load;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.dialect.Quoting;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.Select;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL query that only picks rows, works out values from each, and perhaps groups them. Nothing in it can add,
 * leave out or rank rows in another way, so two with the same FROM can be compared part by part.
 */
public final class Outline {
    static final Set<String> AGGREGATES = Words.of("avg bool_and bool_or count max min stddev sum variance");

    private static final Set<String> SCALARS = Words.of(
            "abs ceil coalesce date_part date_trunc extract floor greatest least length lower nullif round substring timezone to_char trim trunc upper");
    private static final Set<String> AFTER_FROM = Words.of("where group order for");

    final Select.Block block;

    private final Block query;

    private Outline(Block query) {
        this.query = query;
        this.block = query.block();
    }

    public static Optional<Outline> of(String sql) {
        return Block.of(sql).map(Outline::new).filter(Outline::isSimple);
    }

    /** The text of its FROM. */
    public String from() {
        StringJoiner text = new StringJoiner(" ");
        boolean inside = false;
        int depth = 0;
        String before = "";
        for (Token token : query.tokens()) {
            boolean keyword = depth == 0 && !before.equals(".") && !before.equals("as");
            if (inside && keyword && AFTER_FROM.contains(token.text())) {
                break;
            }
            if (inside) {
                text.add(token.text());
            }
            inside |= keyword && token.is("from") && !before.equals("distinct");
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            before = token.text();
        }
        return text.toString();
    }

    boolean isAggregated() {
        return !block.groupBy().isEmpty()
                || block.outputs().stream().anyMatch(output -> hasAggregate(output.expression()));
    }

    boolean readsOneTable() {
        From only = block.from().get(0);
        return block.from().size() == 1
                && (only instanceof From.Aliased aliased ? aliased.item() : only) instanceof From.Named;
    }

    /** Equal only for expressions that have the same value. Empty if it has no text of its own. */
    String textOf(Expression expression) {
        if (expression instanceof Expression.Name name && (name.qualifier().isEmpty() || readsOneTable())) {
            return Quoting.name(name.name(), Dialect.POSTGRESQL);
        }
        return query.tokensOf(expression).stream().map(Token::text).collect(Collectors.joining(" "));
    }

    /** The conditions that WHERE joins by AND. A BETWEEN stays whole. */
    List<Expression> conditions() {
        return parts(block.where()).toList();
    }

    /** Whether the call is no more than its name and its argument. */
    boolean isBare(Expression.Call call) {
        return call.clauses().isEmpty()
                && call.arguments().size() <= 1
                && query.tokensOf(call).stream().noneMatch(token -> token.is("distinct"));
    }

    static boolean hasAggregate(Expression expression) {
        return (expression instanceof Expression.Call call && AGGREGATES.contains(call.name()))
                || expression.operands().stream().anyMatch(Outline::hasAggregate);
    }

    private Stream<Expression> parts(@Nullable Expression condition) {
        return condition instanceof Expression.And and
                        && and.operands().stream()
                                .noneMatch(part -> query.tokensOf(part).isEmpty())
                ? and.operands().stream().flatMap(this::parts)
                : Stream.ofNullable(condition);
    }

    private boolean isSimple() {
        Select whole = query.parsed().tree();
        return whole.with().tables().isEmpty()
                && whole.limits().isEmpty()
                && !block.distinct()
                && block.distinctOn().isEmpty()
                && !block.groupingSets()
                && block.having() == null
                && !block.from().isEmpty()
                && query.tokens().stream().noneMatch(token -> token.kind() == Token.Kind.PARAMETER)
                && block.outputs().stream().allMatch(output -> isPlain(output.expression()))
                && block.groupBy().stream().allMatch(Outline::isPlain)
                && whole.orderBy().stream()
                        .allMatch(order -> isPlain(order) && (isAggregated() || !hasAggregate(order)));
    }

    private static boolean isPlain(Expression expression) {
        if (expression instanceof Expression.Call call) {
            boolean builtIn = call.schema() == null || call.schema().equals(Expression.Call.BUILT_IN);
            if (!builtIn
                    || call.window() != null
                    || !(SCALARS.contains(call.name()) || AGGREGATES.contains(call.name()))) {
                return false;
            }
        } else if (expression instanceof Expression.Subquery
                || expression instanceof Expression.Obscure
                || expression instanceof Expression.Collate
                || expression instanceof Expression.Row) {
            return false;
        }
        return expression.operands().stream().allMatch(Outline::isPlain);
    }
}
