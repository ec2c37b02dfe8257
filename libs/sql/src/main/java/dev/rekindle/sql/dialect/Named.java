package dev.rekindle.sql.dialect;

import com.google.common.base.Strings;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Token.Kind;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.screen.Walk;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Parsed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * The relations and functions that a text names.
 *
 * @param relations each is one of the source's
 * @param maybe any of these that exists may be read too
 * @param functions in lower case, with the key words that act as one
 * @param complete false if it may read a relation that is in neither list
 */
public record Named(List<From.Named> relations, List<From.Named> maybe, Set<String> functions, boolean complete) {
    /** Stands among the functions for anything that no name describes, such as a variable. */
    public static final String UNFOLLOWED = "(unfollowed)";

    private static final Set<String> BARE_FUNCTIONS = Words.of("""
            current_date current_role current_time current_timestamp current_user localtime localtimestamp sysdate
            systimestamp utc_date utc_time utc_timestamp""");
    /** A bracket after one of these makes no call. */
    private static final Set<String> SYNTAX = Words.of("""
            against all and any as between binary by case char character datetime dec decimal distinct div double else
            escape except exists filter float from group having in index intersect interval join key lateral like limit
            match nchar not numeric offset on or over partition regexp rlike rollup row select some straight_join then
            union using values varchar when where xor""");

    private static final Set<String> OPENS_FROM = Words.of("from table pivot unpivot");
    private static final Set<String> ENDS_FROM = Words.of("group having limit order qualify select where window");
    private static final Set<String> BEFORE_TABLE = Words.of("from table pivot unpivot join only , (");

    /** Reads it with our own parser, and from its tokens alone where that fails. */
    public static Named in(String sql, Dialect dialect) {
        List<Token> tokens = Lexer.tokens(sql, dialect);
        Set<String> functions = functionsIn(tokens);
        Translation model = Translation.of(sql, dialect);
        try {
            List<From.Named> relations =
                    Walk.relationsIn(Parsed.select(model.tokens()).tree());
            return new Named(relations, model.isExact() ? List.of() : namesIn(tokens), functions, true);
        } catch (NotFollowedException obstacle) {
            boolean splitAsRead = tokens.stream().noneMatch(token -> Translation.isAmbiguous(token, dialect));
            return new Named(List.of(), namesIn(tokens), functions, dialect != Dialect.UNKNOWN && splitAsRead);
        }
    }

    /**
     * The relations in its FROM clauses, with an empty schema where it gives none. If it cannot be parsed, a name counts when it
     * stands where a relation would.
     */
    public static List<TableName> tablesIn(String sql, Dialect dialect) {
        List<Token> tokens = Lexer.tokens(Statement.parse(sql, dialect).text(), dialect);
        try {
            List<Token> model = dialect == Dialect.POSTGRESQL
                    ? tokens
                    : Translation.of(Statement.parse(sql, dialect).text(), dialect)
                            .tokens();
            return Walk.relationsIn(Parsed.select(model).tree()).stream()
                    .map(relation -> new TableName(Strings.nullToEmpty(relation.schema()), relation.name()))
                    .toList();
        } catch (NotFollowedException obstacle) {
            return placedAsTables(tokens);
        }
    }

    private static List<TableName> placedAsTables(List<Token> tokens) {
        List<TableName> tables = new ArrayList<>();
        Deque<Boolean> enclosing = new ArrayDeque<>();
        boolean inFrom = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (inFrom
                    && token.name() != null
                    && BEFORE_TABLE.contains(tokens.get(i - 1).text())) {
                int last = i;
                while (last + 2 < tokens.size() && tokens.get(last + 1).is(".")) {
                    last += 2;
                }
                tables.add(new TableName(
                        last == i ? "" : String.valueOf(tokens.get(last - 2).name()),
                        String.valueOf(tokens.get(last).name())));
            }
            if (token.is("(")) {
                enclosing.push(inFrom);
                inFrom = inFrom && BEFORE_TABLE.contains(tokens.get(i - 1).text());
            } else if (token.is(")")) {
                inFrom = Boolean.TRUE.equals(enclosing.poll());
            } else {
                inFrom = OPENS_FROM.contains(token.text()) || (inFrom && !ENDS_FROM.contains(token.text()));
            }
        }
        return tables;
    }

    /** Every name, alone and under the name before it. */
    public static List<From.Named> namesIn(List<Token> tokens) {
        Set<From.Named> names = new LinkedHashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            String name = tokens.get(i).name();
            if (name != null) {
                names.add(new From.Named(null, name, false));
                if (i > 1 && tokens.get(i - 1).is(".")) {
                    names.add(new From.Named(tokens.get(i - 2).name(), name, false));
                }
            }
        }
        return List.copyOf(names);
    }

    private static Set<String> functionsIn(List<Token> tokens) {
        IntFunction<String> text =
                i -> i >= 0 && i < tokens.size() ? tokens.get(i).text() : "";
        Set<String> functions = new HashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String before = text.apply(i - 1);
            boolean bracket = text.apply(i + 1).equals("(");
            boolean sequence = (token.is("value") && text.apply(i + 1).equals("for"))
                    || (before.equals(".") && (token.is("nextval") || token.is("currval")));
            String around = before + token.text() + text.apply(i + 1) + text.apply(i + 2);
            if ((token.is("@") && !around.contains("@@time_zone")) || sequence) {
                functions.add(UNFOLLOWED);
            } else if (token.is("unix_timestamp") && text.apply(i + 2).equals(")")) {
                functions.add("now");
            } else if (token.name() != null && bracket && !namesColumns(tokens, i)) {
                // Only a user's function has a schema or quotes, whatever its name.
                if (before.equals(".") || token.kind() == Kind.QUOTED_NAME) {
                    functions.add(Quoting.name(token.name(), Dialect.POSTGRESQL));
                } else if (!SYNTAX.contains(token.text())) {
                    functions.add(token.text());
                }
            } else if (BARE_FUNCTIONS.contains(token.text())) {
                functions.add(token.text());
            }
        }
        return functions;
    }

    /** Whether the bracket after this name lists the columns of a common table or an alias. */
    private static boolean namesColumns(List<Token> tokens, int name) {
        if (name > 0 && (tokens.get(name - 1).is(")") || tokens.get(name - 1).is("as"))) {
            return true;
        }
        int after = name + 2;
        while (after < tokens.size()
                && (tokens.get(after).name() != null || tokens.get(after).is(","))) {
            after++;
        }
        return after + 2 < tokens.size()
                && tokens.get(after).is(")")
                && tokens.get(after + 1).is("as")
                && tokens.get(after + 2).is("(");
    }
}
