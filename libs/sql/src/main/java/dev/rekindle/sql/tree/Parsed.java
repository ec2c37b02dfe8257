package dev.rekindle.sql.tree;

import static java.util.Objects.requireNonNull;

import dev.rekindle.sql.Token;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A tree, and where in the text each of its expressions and relations stands. Parsing takes time linear in the text. */
public final class Parsed<T> {
    private final T tree;
    private final IdentityHashMap<Object, Span> spans = new IdentityHashMap<>();

    /** Token positions, with the end left out. */
    public record Span(int start, int end) {}

    private Parsed(List<Token> tokens, Function<SelectParser, T> rule) {
        Cursor in = new Cursor(tokens);
        tree = rule.apply(new SelectParser(in, spans::put));
        in.expectEnd();
    }

    /** Throws {@link NotFollowedException} for anything but a query made of known constructs. */
    public static Parsed<Select> select(List<Token> tokens) {
        return new Parsed<>(tokens, SelectParser::select);
    }

    public static Parsed<Expression> expression(List<Token> tokens) {
        return new Parsed<>(tokens, SelectParser::expression);
    }

    public T tree() {
        return tree;
    }

    /** Null for an expression that is only implied, such as one half of a BETWEEN. */
    public @Nullable Span spanOf(Expression expression) {
        return spans.get(expression);
    }

    /** It begins with its name. */
    public Span spanOf(Select.CommonTable table) {
        return requireNonNull(spans.get(table));
    }

    /** With its ONLY, and without its alias. */
    public Span spanOf(From.Named relation) {
        return requireNonNull(spans.get(relation));
    }
}
