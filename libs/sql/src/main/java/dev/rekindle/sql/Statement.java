package dev.rekindle.sql;

import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.List;
import java.util.Set;

/**
 * One statement that only reads, as far as its first word tells. The source's read-only transaction catches the rest.
 *
 * @param text as written, without closing semicolons
 * @param tail the rest: those semicolons, and any comments after its last token
 * @param normalForm its tokens, with comments, layout and the case of words taken out
 * @param isQuery false for SHOW and EXPLAIN
 */
public record Statement(String text, String tail, String normalForm, boolean isQuery) {
    private static final Set<String> QUERIES = Set.of("select", "with", "values", "table", "(");
    private static final Set<String> REPORTS = Set.of("show", "explain");
    private static final Set<String> WRITES = Words.of("""
            alter analyse analyze call checkpoint cluster comment create delete do drop grant import insert load lock
            merge notify reassign refresh reindex revoke security truncate update vacuum""");
    private static final Set<String> NEED_A_SESSION = Words.of("""
            abort begin close commit copy deallocate declare discard end execute fetch listen move prepare release
            reset rollback savepoint set start unlisten""");

    public static Statement parse(String sql) {
        List<Token> tokens = Lexer.tokens(sql);
        int count = tokens.size();
        while (count > 0 && tokens.get(count - 1).is(";")) {
            count--;
        }
        if (count == 0) {
            throw new RekindleException(ErrorCode.INVALID_REQUEST, "sql holds no statement.");
        }
        tokens = tokens.subList(0, count);
        requireOneRead(tokens);
        StringBuilder normal = new StringBuilder(sql.length());
        tokens.forEach(token -> normal.append(token.text()).append(' '));
        return new Statement(
                sql.substring(0, tokens.get(count - 1).end()),
                sql.substring(tokens.get(count - 1).end()),
                normal.toString(),
                QUERIES.contains(tokens.get(0).text()));
    }

    private static void requireOneRead(List<Token> tokens) {
        int statements = 0;
        for (int i = 0; i < tokens.size(); i++) {
            if (i == 0 || tokens.get(i - 1).is(";")) {
                statements++;
                if (WRITES.contains(tokens.get(i).text()) || copiesIn(tokens, i)) {
                    throw refusal(tokens.get(i));
                }
            } else if (isHiddenWrite(tokens, i)) {
                throw refusal(tokens.get(i));
            }
        }
        String first = tokens.get(0).text();
        if (statements > 1) {
            throw new RekindleException(ErrorCode.QUERY_REJECTED, "Send one statement in each request.");
        }
        if (NEED_A_SESSION.contains(first)) {
            throw new RekindleException(
                    ErrorCode.UNSUPPORTED,
                    "%s needs a session, and each request stands alone. Give settings in \"settings\"."
                            .formatted(Ascii.toUpperCase(first)));
        }
        if (!QUERIES.contains(first) && !REPORTS.contains(first)) {
            throw new RekindleException(
                    ErrorCode.QUERY_REJECTED,
                    "Syntax error at or near \"%s\": expected SELECT, WITH, VALUES, TABLE, SHOW or EXPLAIN."
                            .formatted(Ascii.truncate(first, 60, "...")));
        }
    }

    /**
     * Finds the writes that PostgreSQL would not refuse as such: {@code EXPLAIN ANALYZE} may create a table even in a
     * read-only transaction, and a write in WITH becomes another error once the statement is wrapped in a subquery.
     */
    private static boolean isHiddenWrite(List<Token> tokens, int at) {
        Token token = tokens.get(at);
        Token before = tokens.get(at - 1);
        if (token.is("create") || token.is("into")) {
            return !before.is("as") && !before.is(".");
        }
        boolean opensWithQuery = before.is("(")
                && at > 1
                && (tokens.get(at - 2).is("as") || tokens.get(at - 2).is("materialized"));
        // In a list of column definitions these words can be names, but then no FROM or SET follows.
        return opensWithQuery
                && (token.is("delete") || token.is("update"))
                && tokens.stream()
                        .skip(at + 1L)
                        .limit(8)
                        .takeWhile(next -> !next.is(")"))
                        .anyMatch(next -> next.is("from") || next.is("set"));
    }

    private static RekindleException refusal(Token command) {
        return new RekindleException(
                ErrorCode.WRITE_REFUSED,
                "Cannot execute %s: Rekindle is read-only. Send writes to the source."
                        .formatted(command.is("into") ? "a statement with INTO" : Ascii.toUpperCase(command.text())));
    }

    private static boolean copiesIn(List<Token> tokens, int start) {
        return tokens.get(start).is("copy")
                && tokens.stream()
                        .skip(start)
                        .takeWhile(token -> !token.is(";") && !token.is("select"))
                        .anyMatch(token -> token.is("from"));
    }

    @Override
    public String toString() {
        return "a statement";
    }
}
