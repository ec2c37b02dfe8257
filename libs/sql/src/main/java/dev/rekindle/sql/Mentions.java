package dev.rekindle.sql;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a piece of SQL could be referring to, found from its tokens alone. It needs no grammar, so it works on
 * any query, view, policy or function body, and it errs only toward too much.
 *
 * @param names every identifier and keyword
 * @param qualifiers those before a dot, which may be schemas
 * @param calls those before a parenthesis, which may be functions
 * @param attributes those after a dot, since {@code t.f} can mean {@code f(t)}
 * @param operators the written ones, and those that keywords stand for
 * @param clock the first word or literal that reads the clock with no call to look up, short of those that
 *     {@link #readsTransactionTime} finds
 * @param opaque the first construct whose reads cannot be known
 */
public record Mentions(
        Set<String> names,
        Set<String> qualifiers,
        Set<String> calls,
        Set<String> attributes,
        Set<String> operators,
        @Nullable String clock,
        @Nullable String opaque) {

    public static final Set<String> TRANSACTION_TIME_FUNCTIONS = Words.of("now transaction_timestamp");

    private static final Set<String> TIME_OF_DAY = Words.of("current_time localtime");
    private static final Set<String> TRANSACTION_TIME = Words.of("current_date current_timestamp localtimestamp");
    private static final Set<String> IDENTITY =
            Words.of("current_user current_role session_user system_user user current_setting getpgusername");
    private static final Set<String> OPAQUE = Words.of("""
            tablesample xmax cmin cmax aclitem regclass regcollation regnamespace regoper regoperator regproc
            regprocedure regrole regtype""");
    private static final Map<String, String> IMPLIED_OPERATORS = Map.ofEntries(
            Map.entry("in", "= <>"),
            Map.entry("case", "="),
            Map.entry("using", "="),
            Map.entry("natural", "="),
            Map.entry("nullif", "="),
            Map.entry("distinct", "="),
            Map.entry("between", "< <= > >="),
            Map.entry("like", "~~ !~~"),
            Map.entry("ilike", "~~* !~~*"),
            Map.entry("similar", "~ !~"),
            Map.entry("!=", "<>"));

    public static Mentions in(String sql) {
        List<Token> tokens = Lexer.tokens(sql);
        Set<String> names = new HashSet<>();
        Set<String> qualifiers = new HashSet<>();
        Set<String> calls = new HashSet<>();
        Set<String> attributes = new HashSet<>();
        Set<String> operators = new HashSet<>();
        String clock = null;
        String opaque = null;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String name = token.name();
            Optional.ofNullable(IMPLIED_OPERATORS.get(token.text()))
                    .ifPresent(implied -> operators.addAll(Words.of(implied)));
            if (token.kind() == Token.Kind.OPERATOR) {
                operators.add(token.text());
            }
            if (clock == null && readsClock(tokens, i)) {
                clock = token.kind() == Token.Kind.STRING ? "a literal such as 'now' or 'today'" : token.text();
            }
            if (opaque == null && (name == null ? token.kind() == Token.Kind.QUOTED_NAME : OPAQUE.contains(name))) {
                opaque = token.text();
            }
            if (name != null) {
                names.add(name);
                addIf(is(tokens, i + 1, "."), qualifiers, name);
                addIf(is(tokens, i + 1, "("), calls, name);
                addIf(is(tokens, i - 1, "."), attributes, name);
            }
        }
        return new Mentions(names, qualifiers, calls, attributes, operators, clock, opaque);
    }

    /** Whether it may use {@code now()}, {@code current_date} or their like, which can hold for a day. */
    public boolean readsTransactionTime() {
        return !Collections.disjoint(names, TRANSACTION_TIME)
                || !Collections.disjoint(calls, TRANSACTION_TIME_FUNCTIONS);
    }

    /** Whether it may tell one caller from another. */
    public boolean asksWhoIsCalling() {
        return !Collections.disjoint(names, IDENTITY);
    }

    private static boolean readsClock(List<Token> tokens, int at) {
        Token token = tokens.get(at);
        if (token.kind() == Token.Kind.STRING) {
            return MovingDates.mayBeSpeltBy(token);
        }
        return TIME_OF_DAY.contains(token.text()) || ("age".equals(token.name()) && hasOneArgument(tokens, at));
    }

    /** With one argument, {@code age} counts from today. A call too long to scan is taken to have one. */
    private static boolean hasOneArgument(List<Token> tokens, int call) {
        if (!is(tokens, call + 1, "(")) {
            return false;
        }
        int depth = 0;
        for (Token token : tokens.subList(call + 1, Math.min(tokens.size(), call + 200))) {
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
            if (depth == 0 || (depth == 1 && token.is(","))) {
                return depth == 0;
            }
        }
        return true;
    }

    private static boolean is(List<Token> tokens, int at, String symbol) {
        return at >= 0 && at < tokens.size() && tokens.get(at).is(symbol);
    }

    private static void addIf(boolean condition, Set<String> set, String name) {
        if (condition) {
            set.add(name);
        }
    }
}
