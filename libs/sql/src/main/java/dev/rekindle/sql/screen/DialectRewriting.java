package dev.rekindle.sql.screen;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.dialect.Dictionary;
import dev.rekindle.sql.dialect.Dictionary.Relation;
import dev.rekindle.sql.dialect.Parameters;
import dev.rekindle.sql.dialect.Quoting;
import dev.rekindle.sql.dialect.Translation;
import dev.rekindle.sql.footprint.Catalog;
import dev.rekindle.sql.footprint.SqlType;
import dev.rekindle.sql.screen.DialectScreen.Shown;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.Parsed;
import dev.rekindle.sql.tree.Select;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts substitutes in the place of the relations that a query names, and leaves the rest as it was written. */
final class DialectRewriting {
    private static final Set<String> COMPARISONS = Words.of("= <> < <= > >=");
    private static final Pattern SMALL_WHOLE = Pattern.compile("\\d{1,9}");

    private final Translation model;
    private final Dialect dialect;
    private final List<Token> tokens;
    private final Parsed<Select> parsed;
    private final Rendering rendering;
    private final Walk walk;
    private final IdentityHashMap<From, Shown> byItem = new IdentityHashMap<>();

    DialectRewriting(Translation model, Dialect dialect) {
        this.model = model;
        this.dialect = dialect;
        this.tokens = model.tokens();
        this.parsed = Parsed.select(tokens);
        this.rendering = new Rendering(tokens, model.written());
        this.walk = new Walk().select(parsed.tree());
    }

    /** Of those that differ only in letter case, the one that is spelt as it is here. */
    Relation find(From.Named named, Dictionary dictionary, @Nullable String ofView) {
        List<Relation> found = dictionary.resolve(named.schema(), named.name(), ofView);
        String written = CharMatcher.anyOf("`\"").trimFrom(nameAsWritten(named));
        List<Relation> exact = found.stream()
                .filter(relation -> found.size() == 1 || relation.name().name().equals(written))
                .toList();
        if (exact.size() != 1) {
            throw new RekindleException(
                    ErrorCode.QUERY_REJECTED, "42P01", "The source has no table or view \"" + written + "\".", null);
        }
        return exact.get(0);
    }

    void substitute(Function<From.Named, Shown> finder, List<Integer> paramTypes) {
        walk.uses.forEach(use -> byItem.put(use.named(), finder.apply(use.named())));
        dropSchemas();
        renameCommonTables();
        for (Use use : walk.uses) {
            Shown shown = requireNonNull(byItem.get(use.named()));
            Parsed.Span span = parsed.spanOf(use.named());
            String item = shown.barrier() ? behindABarrier(use, shown, paramTypes) : shown.table();
            String alias = use.aliased() == null && shown.replaced() ? " " + nameAsWritten(use.named()) : "";
            rendering.replace(span.start(), span.end(), " " + item + alias + " ");
        }
    }

    boolean lacksColumns() {
        return byItem.values().stream().anyMatch(shown -> !shown.hidden().isEmpty());
    }

    /** For a view, after {@link #substitute}. If it has {@code *}, or groups or sorts by a column's place, none can be taken out. */
    void removeHiddenOutputs() {
        if (!usesPlaces()) {
            new HiddenOutputs(
                            parsed,
                            tokens,
                            rendering,
                            named -> Optional.ofNullable(byItem.get(named))
                                    .map(Shown::hidden)
                                    .orElse(Set.of()))
                    .remove();
        }
    }

    String text() {
        return rendering.text().strip();
    }

    /** With more common tables, ahead of its own. */
    String textWith(String commonTables) {
        int first = !tokens.get(0).is("with") ? 0 : tokens.get(1).is("recursive") ? 2 : 1;
        return first == 0
                ? "with " + commonTables + " " + text()
                : rendering.text(0, first) + " " + commonTables + ", " + rendering.text(first, tokens.size());
    }

    private String nameAsWritten(From.Named named) {
        return model.written().get(parsed.spanOf(named).end() - 1).strip();
    }

    /**
     * Dialects differ on where a common table is in scope. Under a name that nothing else has, a use that the source finds out
     * of scope fails. Under its own, it could read a system table or a file.
     */
    private void renameCommonTables() {
        for (Select.CommonTable table : walk.declarations) {
            int name = parsed.spanOf(table).start();
            rendering.replace(name, name + 1, privateName(table.name()));
        }
        walk.commonUses.forEach((named, aliased) -> {
            Parsed.Span span = parsed.spanOf(named);
            rendering.replace(
                    span.start(), span.end(), privateName(named.name()) + (aliased ? "" : nameAsWritten(named) + " "));
        });
    }

    private static String privateName(String name) {
        return " %s%016x "
                .formatted(Screen.PREFIX, new FieldDigest().text(name).hash().asLong());
    }

    /** A substitute has no schema, so {@code shop.sales.amount} becomes {@code sales.amount}. */
    private void dropSchemas() {
        for (Expression expression : walk.seen) {
            List<String> qualifier = expression instanceof Expression.Name name
                    ? name.qualifier()
                    : expression instanceof Expression.Star star ? star.qualifier() : List.of();
            Parsed.Span span = parsed.spanOf(expression);
            if (span == null || qualifier.size() < 2) {
                continue;
            }
            String table = Iterables.getLast(qualifier);
            List<Use> uses =
                    walk.uses.stream().filter(use -> use.alias().equals(table)).toList();
            Set<Shown> meanings =
                    uses.stream().map(use -> byItem.get(use.named())).collect(Collectors.toSet());
            if (meanings.size() == 1 && meanings.iterator().next().replaced()) {
                int start = span.start();
                while (tokens.get(start).is("(")) {
                    start++;
                }
                rendering.replace(start, start + 2 * (qualifier.size() - 1), " ");
            }
        }
    }

    /** Neither planner moves a condition below a limit, so only those that cannot fail on a hidden row are copied there. */
    private String behindABarrier(Use use, Shown shown, List<Integer> paramTypes) {
        StringJoiner copies = new StringJoiner(" and ", " where ", "").setEmptyValue("");
        for (Expression condition : model.isExact() ? use.conditions() : List.<Expression>of()) {
            List<Expression> operands = condition.operands();
            String name = operands.size() < 2 ? null : use.column(operands.get(0));
            Catalog.Attribute column = name == null ? null : shown.plain().get(name);
            String form = formOf(condition);
            if (column != null
                    && form != null
                    && operands.stream().skip(1).allMatch(value -> isSafe(value, column.type(), paramTypes))) {
                String values = operands.stream().skip(1).map(this::written).collect(joining(", "));
                copies.add(Quoting.name(column.name(), dialect) + " " + form.replace("?", values));
            }
        }
        return "(select * from " + shown.table() + copies
                + (dialect == Dialect.MYSQL ? " limit 18446744073709551615)" : " offset 0)");
    }

    private static @Nullable String formOf(Expression condition) {
        if (condition instanceof Expression.Binary binary) {
            return COMPARISONS.contains(binary.operator()) ? binary.operator() + " ?" : null;
        }
        if (condition instanceof Expression.Quantified any) {
            return any.operator().equals("=") && !any.all() ? "= any(?)" : null;
        }
        return condition instanceof Expression.In ? "in (?)" : null;
    }

    /** Whether comparing with it converts the constant, or widens the column in a way that cannot fail. */
    private boolean isSafe(Expression value, SqlType column, List<Integer> paramTypes) {
        Parsed.Span span = parsed.spanOf(value);
        if (span == null || column == SqlType.OTHER) {
            return false;
        }
        boolean time = column == SqlType.DATE || column == SqlType.TIMESTAMP;
        Token last = tokens.get(span.end() - 1);
        if (span.end() - span.start() == 2) {
            return time && tokens.get(span.start()).is("date") && last.isUntypedString();
        }
        if (span.end() - span.start() != 1) {
            return false;
        }
        if (value instanceof Expression.Parameter) {
            Integer number = Ints.tryParse(last.text().substring(1));
            int oid = number == null || number < 1 || number > paramTypes.size() ? 0 : paramTypes.get(number - 1);
            return switch (Parameters.Type.of(oid)) {
                case INFERRED -> true;
                case DATE -> time;
                case NUMBER -> column == SqlType.INTEGER && number != null && Parameters.isInteger(number, paramTypes);
                default -> false;
            };
        }
        return last.isUntypedString()
                || ((column == SqlType.INTEGER || column == SqlType.NUMERIC)
                        && SMALL_WHOLE.matcher(last.text()).matches());
    }

    private String written(Expression expression) {
        Parsed.Span span = requireNonNull(parsed.spanOf(expression));
        return String.join("", model.written().subList(span.start(), span.end()));
    }

    private boolean usesPlaces() {
        int depth = 0;
        Set<Integer> listing = new HashSet<>();
        for (int i = 1; i < tokens.size(); i++) {
            Token before = tokens.get(i - 1);
            depth += before.is("(") ? 1 : before.is(")") ? -1 : 0;
            if (before.is("by")) {
                listing.add(depth);
            } else if (before.is(")")) {
                listing.remove(depth + 1);
            }
            boolean opensItem = before.is("by") || (before.is(",") && listing.contains(depth));
            boolean star = tokens.get(i).is("*")
                    && Set.of("select", "distinct", ",", ".").contains(before.text());
            if (star
                    || (opensItem
                            && (tokens.get(i).kind() == Token.Kind.NUMBER
                                    || tokens.get(i).is("(")))) {
                return true;
            }
        }
        return false;
    }
}
