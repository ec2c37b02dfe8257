package dev.rekindle.logs.workload;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.logs.read.Session;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.SettingNames;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows SET, RESET and DISCARD in a PostgreSQL log, for the settings that a query can carry. */
final class SettingChange {
    static final Set<String> VERBS = Words.of("set reset discard");

    private static final Pattern CHANGE = Pattern.compile("""
            (?isx) (set|reset|discard) \\s+ (?: (local)\\s+ | session\\s+(?!authorization) )?
            ( time\\s+zone | session\\s+authorization | [\\w.$"]+ ) \\s* (?: to\\b | = )? (.*)""");
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

    private SettingChange() {}

    static void apply(String statement, Session session) {
        var change = CHANGE.matcher(statement);
        if (!change.matches()) {
            return;
        }
        String written = Ascii.toLowerCase(change.group(3)).replace("\"", "");
        String name =
                switch (CharMatcher.whitespace().removeFrom(written)) {
                    case "timezone" -> "timezone";
                    case "sessionauthorization" -> "role";
                    case "schema" -> "search_path";
                    default -> written;
                };
        if (name.equals("all")) {
            session.resetAll(change.group(1).equalsIgnoreCase("discard"));
        } else if ((SettingNames.isBuiltIn(name) && !name.equals("application_name")) || name.contains(".")) {
            session.set(name, valueOf(name, change.group(4)), change.group(2) != null);
        }
    }

    /** Null for the default. It is written as the PostgreSQL port writes it, so that the keys agree. */
    private static @Nullable String valueOf(String name, String text) {
        List<String> values = new ArrayList<>();
        String sign = "";
        for (Token token : Lexer.tokens(text)) {
            if (token.is("default") || token.is("local") || (token.is("none") && name.equals("role"))) {
                return null;
            }
            if (token.kind() == Token.Kind.OPERATOR) {
                sign = token.text();
            } else if (!token.is(",")) {
                String value = sign + plain(token);
                boolean quoted =
                        name.equals("search_path") && !PLAIN_NAME.matcher(value).matches();
                values.add(quoted ? '"' + value.replace("\"", "\"\"") + '"' : value);
                sign = "";
            }
        }
        return values.isEmpty() ? null : String.join(", ", values);
    }

    private static String plain(Token token) {
        String text = token.text();
        return token.kind() == Token.Kind.STRING && text.endsWith("'")
                ? text.substring(text.indexOf('\'') + 1, text.length() - 1).replace("''", "'")
                : requireNonNullElse(token.name(), text);
    }
}
