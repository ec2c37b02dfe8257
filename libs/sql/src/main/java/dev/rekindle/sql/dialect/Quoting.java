package dev.rekindle.sql.dialect;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Token;

/** Names and text as each dialect writes them. */
public final class Quoting {
    private Quoting() {}

    public static String name(String name, Dialect dialect) {
        String quote = dialect == Dialect.MYSQL ? "`" : "\"";
        return quote + name.replace(quote, quote + quote) + quote;
    }

    public static String text(String value, Dialect dialect) {
        return "'" + (dialect == Dialect.MYSQL ? value.replace("\\", "\\\\") : value).replace("'", "''") + "'";
    }

    /** What a MySQL string stands for. A backslash before % or _ stays, as it does there. */
    static String mySqlValue(Token string) {
        String text = string.text();
        char quote = text.charAt(text.length() - 1);
        StringBuilder value = new StringBuilder();
        int at = text.indexOf(quote) + 1;
        while (at < text.length() - 1) {
            char next = text.charAt(at++);
            if (next == '\\') {
                char letter = text.charAt(at++);
                int control = "0bnrtZ".indexOf(letter);
                value.append(letter == '%' || letter == '_' ? "\\" : "")
                        .append(control < 0 ? letter : "\0\b\n\r\t\032".charAt(control));
            } else {
                value.append(next);
                at += next == quote ? 1 : 0;
            }
        }
        return value.toString();
    }
}
