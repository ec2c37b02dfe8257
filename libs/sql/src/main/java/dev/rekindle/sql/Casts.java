package dev.rekindle.sql;

import dev.rekindle.sql.Brackets.Run;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds casts and their operands from the tokens alone. A call with one argument may be a cast, and is listed too. */
final class Casts {
    /** Keywords that a bracketed expression can follow. Any other name before a bracket is taken for a function. */
    private static final Set<String> LEADING_WORDS = Words.of("""
            all and asymmetric between by case distinct else elsif for from having if ilike in like limit next not offset
            on or return select symmetric then to when where while zone""");

    private final Brackets tokens;
    private final Set<String> usersNames;
    private final Map<Integer, Cast> byEnd = new LinkedHashMap<>();

    /** @param name the type's, without its schema */
    record Cast(Run whole, Run operand, Run type, String name, boolean isCall) {}

    Casts(Brackets tokens, int count, Set<String> usersNames) {
        this.tokens = tokens;
        this.usersNames = usersNames;
        for (int i = 0; i < count; i++) {
            if (tokens.is(i, "::")) {
                int start = startOfOperand(i);
                Run type = typeAt(i + 1);
                add(new Run(start, type.end()), new Run(start, i), type, false);
            } else if (tokens.is(i, ")") && !byEnd.containsKey(i + 1)) {
                addCall(tokens.partner(i), i);
            }
        }
    }

    Collection<Cast> all() {
        return byEnd.values();
    }

    /** The cast that is exactly this run. */
    @Nullable
    Cast at(Run run) {
        Cast cast = byEnd.get(run.end());
        return cast != null && cast.whole().equals(run) ? cast : null;
    }

    /** The position of the name or keyword that the bracket is a call of, with any schema, or else of the bracket. */
    int startOfCall(int bracket) {
        String name = tokens.name(bracket - 1);
        boolean leads = LEADING_WORDS.contains(tokens.at(bracket - 1).text())
                && !tokens.is(bracket - 2, ".")
                && !usersNames.contains(name);
        if (name.isEmpty() || leads) {
            return bracket;
        }
        int start = bracket - 1;
        while (tokens.is(start - 1, ".")) {
            start -= 2;
        }
        return start;
    }

    private void addCall(int open, int close) {
        int start = startOfCall(open);
        Run inside = new Run(open + 1, close);
        if (tokens.is(open - 1, "cast") || tokens.is(open - 1, "treat")) {
            List<Run> parts = tokens.split(inside, "as");
            if (parts.size() == 2) {
                add(new Run(start, close + 1), parts.get(0), parts.get(1), false);
            }
        } else if (start < open
                && close > open + 1
                && !tokens.is(start - 1, "as")
                && tokens.split(inside, ",").size() == 1) {
            add(new Run(start, close + 1), inside, new Run(start, open), true);
        }
    }

    private void add(Run whole, Run operand, Run type, boolean isCall) {
        byEnd.put(whole.end(), new Cast(whole, operand, type, tokens.name(endOfName(type.start()) - 1), isCall));
    }

    private int endOfName(int start) {
        int end = start + 1;
        while (tokens.is(end, ".")) {
            end += 2;
        }
        return end;
    }

    private Run typeAt(int start) {
        int end = endOfName(start);
        end += tokens.is(end, "varying") || tokens.is(end, "precision") ? 1 : 0;
        end = tokens.is(end, "(") ? tokens.partner(end) + 1 : end;
        end += tokens.is(end + 1, "time") && tokens.is(end + 2, "zone") && !tokens.is(end, "at") ? 3 : 0;
        end += tokens.is(end, "array") ? 1 : 0;
        while (tokens.is(end, "[")) {
            end = tokens.partner(end) + 1;
        }
        return new Run(start, end);
    }

    /** {@code ::} binds tighter than any operator, so its operand is one primary expression, or another cast. */
    private int startOfOperand(int end) {
        int last = end - 1;
        while (true) {
            Cast cast = byEnd.get(last + 1);
            if (cast != null && !cast.isCall() && cast.whole().start() <= last) {
                return cast.whole().start();
            }
            int first = Math.min(last, tokens.partner(last));
            int start = tokens.is(first, "(") ? startOfCall(first) : first;
            if (tokens.is(start, "[")) {
                last = start - 1;
            } else if (tokens.is(start - 1, ".") || tokens.is(start - 1, "over") || tokens.is(start - 1, "within")) {
                last = start - 2;
            } else if ((tokens.is(start, "over") || tokens.is(start, "filter")) && tokens.is(start - 1, ")")) {
                last = start - 1;
            } else {
                return start;
            }
        }
    }
}
