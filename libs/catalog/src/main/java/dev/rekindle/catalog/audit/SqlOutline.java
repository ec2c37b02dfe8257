package dev.rekindle.catalog.audit;

import dev.rekindle.core.RekindleException;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import java.util.List;
import java.util.Set;

/** SQL with its comments left out and a {@code ?} for each literal. */
public final class SqlOutline {
    private static final Set<String> NO_SPACE_BEFORE = Set.of(",", ")", ".", "::", "]", ";");
    private static final Set<String> NO_SPACE_AFTER = Set.of("(", ".", "::", "[");

    private SqlOutline() {}

    public static String of(String sql, Dialect dialect) {
        List<Token> tokens;
        try {
            tokens = Lexer.tokens(sql, dialect);
        } catch (RekindleException unreadable) {
            return "(SQL that cannot be read)";
        }
        StringBuilder outline = new StringBuilder();
        String last = "(";
        for (Token token : tokens) {
            String text = token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.NUMBER ? "?" : token.text();
            outline.append(NO_SPACE_AFTER.contains(last) || NO_SPACE_BEFORE.contains(text) ? "" : " ")
                    .append(text);
            last = text;
        }
        return outline.toString();
    }
}
