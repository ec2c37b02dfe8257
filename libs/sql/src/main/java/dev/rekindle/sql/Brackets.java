package dev.rekindle.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Tokens with their brackets paired, CASE and END among them. Any position may be asked about. */
public final class Brackets {
    private static final Token NONE = new Token(Token.Kind.PUNCTUATION, "", 0);

    private final List<Token> tokens;
    private final int[] partners;

    /** Token positions, with the end left out. */
    record Run(int start, int end) {
        Run inner() {
            return new Run(start + 1, end - 1);
        }
    }

    public Brackets(List<Token> tokens) {
        this.tokens = tokens;
        partners = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            partners[i] = i;
            boolean label = is(i - 1, ".") || is(i - 1, "as");
            boolean closes = is(i, ")") || is(i, "]");
            while (closes && !open.isEmpty() && is(open.peek(), "case")) {
                open.pop();
            }
            if (is(i, "(") || is(i, "[") || (is(i, "case") && !label)) {
                open.push(i);
            } else if (!open.isEmpty() && (closes || (is(i, "end") && !label && is(open.peek(), "case")))) {
                partners[i] = open.pop();
                partners[partners[i]] = i;
            }
        }
    }

    Token at(int position) {
        return position >= 0 && position < tokens.size() ? tokens.get(position) : NONE;
    }

    public boolean is(int position, String wordOrSymbol) {
        return at(position).is(wordOrSymbol);
    }

    /** Empty if it is not a name. */
    String name(int position) {
        String name = at(position).name();
        return name == null ? "" : name;
    }

    /** The position itself if it is not a paired bracket. */
    public int partner(int position) {
        return position >= 0 && position < partners.length ? partners[position] : position;
    }

    boolean isBracketed(Run run, String opening) {
        return is(run.start(), opening) && run.end() > run.start() + 1 && partner(run.start()) == run.end() - 1;
    }

    /** The parts between the separators that are outside any bracket. */
    List<Run> split(Run run, String separator) {
        List<Run> parts = new ArrayList<>();
        int start = run.start();
        for (int i = start; i < run.end(); i = Math.max(i, partner(i)) + 1) {
            if (is(i, separator)) {
                parts.add(new Run(start, i));
                start = i + 1;
            }
        }
        parts.add(new Run(start, run.end()));
        return parts;
    }

    String sql(Run run) {
        StringBuilder sql = new StringBuilder();
        for (int i = run.start(); i < run.end(); i++) {
            sql.append(at(i).text()).append(' ');
        }
        return sql.toString();
    }
}
