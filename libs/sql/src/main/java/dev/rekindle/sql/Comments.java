package dev.rekindle.sql;

import java.util.ArrayList;
import java.util.List;

/** Finds the comments in SQL. */
public final class Comments {
    private Comments() {}

    /** Their text, without the marks around it. */
    public static List<String> of(String sql) {
        List<String> comments = new ArrayList<>();
        if (sql.contains("--") || sql.contains("/*")) {
            Lexer.scan(
                    sql,
                    comment -> comments.add(comment.substring(2, comment.length() - (comment.startsWith("/") ? 2 : 0))
                            .strip()));
        }
        return comments;
    }
}
