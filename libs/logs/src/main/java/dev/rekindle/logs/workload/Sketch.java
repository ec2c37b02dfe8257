package dev.rekindle.logs.workload;

import com.google.common.base.Ascii;
import dev.rekindle.logs.read.Skip;
import org.jspecify.annotations.Nullable;

/**
 * One quick pass over a statement, for logs of millions: where it ends, what kind it is, and hashes that ignore comments and
 * layout. It only sorts and counts. What is taken is judged again by the source's own dialect.
 */
final class Sketch {
    private static final long PRIME = 0x9E3779B97F4A7C15L;
    private static final long SELECT = word("select");
    private static final long WITH = word("with");
    private static final long INTO = word("into");
    private static final long UPDATE = word("update");
    private static final long DELETE = word("delete");
    private static final long SHARE = word("share");
    private static final long FOR = word("for");
    private static final long KEY = word("key");
    private static final long IN = word("in");
    private static final long AS = word("as");
    private static final long ATOMIC = word("atomic");
    private static final long BEGIN = word("begin");

    /** Where the first token begins, or -1 if there is none. */
    int start;

    /** Just after the last token. */
    int end;

    /** Where the next statement may begin. */
    int next;

    /** The first token, in lower case. */
    String verb = "";

    long text;

    /** As {@link #text}, without the literals. */
    long shape;

    int parameters;

    /** Why a statement that begins as a query is none, or null. */
    @Nullable
    Skip fault;

    private String sql = "";
    private boolean mysql;
    private boolean whole;
    private int at;

    /** MySQL logs each statement on its own, so there a semicolon ends nothing. */
    void scan(String statements, int from, boolean asMysql) {
        sql = statements;
        mysql = asMysql;
        whole = asMysql;
        at = from;
        start = -1;
        parameters = 0;
        fault = null;
        text = 0;
        shape = 0;
        long first = 0;
        long before = 0;
        while (skipLayout()) {
            int begin = at;
            char c = sql.charAt(at);
            if (c == ';') {
                at++;
                if (whole || start < 0) {
                    continue;
                }
                break;
            }
            long token;
            boolean literal = false;
            if (isWordPart(c)) {
                token = word();
                literal = c <= '9';
                judge(first, before, token);
            } else {
                literal = symbol(c, begin);
                token = at - begin == 1 ? c : hash(sql, begin, at);
            }
            text = mix(text, mysql && isWordPart(c) ? hash(sql, begin, at) : token);
            shape = mix(shape, literal ? 0 : token);
            if (start < 0) {
                start = begin;
                first = token;
                verb = token == SELECT ? "select" : Ascii.toLowerCase(sql.substring(begin, Math.min(at, begin + 16)));
            }
            before = token;
            end = at;
        }
        next = at;
    }

    static long mix(long hash, long more) {
        long mixed = (hash + more + 1) * PRIME;
        return mixed ^ (mixed >>> 29);
    }

    static long hash(String text, int from, int to) {
        long hash = 1;
        for (int i = from; i < to; i++) {
            hash = (hash ^ text.charAt(i)) * PRIME;
        }
        return hash;
    }

    private static long word(String word) {
        return hash(word, 0, word.length());
    }

    private long word() {
        long hash = 1;
        int i = at;
        for (; i < sql.length(); i++) {
            char c = sql.charAt(i);
            if (!isWordPart(c) && c != '$') {
                break;
            }
            hash = (hash ^ (c <= 'Z' && c >= 'A' ? c + 32 : c)) * PRIME;
        }
        at = i;
        return hash;
    }

    private void judge(long first, long before, long word) {
        if (word == INTO && before != '.' && before != AS) {
            fault = Skip.WRITE;
        } else if ((word == UPDATE || word == DELETE) && first == WITH && (before == '(' || before == ')')) {
            fault = Skip.WRITE;
        } else if ((word == UPDATE || word == SHARE) && (before == FOR || before == KEY || before == IN)) {
            fault = fault == null ? Skip.LOCKING : fault;
        } else if (word == ATOMIC && before == BEGIN) {
            whole = true;
        }
    }

    /** Passes a token that is no word, and says whether it is a literal. */
    private boolean symbol(char c, int begin) {
        at++;
        if (c == '\'' || c == '"' || (c == '`' && mysql)) {
            boolean prefixed = begin > 0
                    && (sql.charAt(begin - 1) | 32) == 'e'
                    && (begin == 1 || !isWordPart(sql.charAt(begin - 2)));
            quoted(c, mysql ? c != '`' : c == '\'' && prefixed);
            return c == '\'' || (c == '"' && mysql);
        }
        return c == '$' && !mysql && dollar(begin);
    }

    private void quoted(char quote, boolean backslashes) {
        for (; at < sql.length(); at++) {
            char c = sql.charAt(at);
            if ((c == '\\' && backslashes) || (c == quote && peek(at + 1) == quote)) {
                at++;
            } else if (c == quote) {
                at++;
                return;
            }
        }
        unfinished();
    }

    private boolean dollar(int begin) {
        int number = 0;
        for (; peek(at) >= '0' && peek(at) <= '9'; at++) {
            number = Math.min(100_000, 10 * number + peek(at) - '0');
        }
        parameters = Math.max(parameters, number);
        int tagEnd = at;
        while (number == 0 && isWordPart(peek(tagEnd))) {
            tagEnd++;
        }
        if (number > 0 || peek(tagEnd) != '$') {
            return false;
        }
        String tag = sql.substring(begin, tagEnd + 1);
        int close = sql.indexOf(tag, tagEnd + 1);
        at = close + tag.length();
        if (close < 0) {
            unfinished();
        }
        return true;
    }

    private boolean skipLayout() {
        while (at < sql.length()) {
            char c = sql.charAt(at);
            if (c <= ' ') {
                at++;
            } else if (c > '/') {
                return true;
            } else if ((c == '#' && mysql) || (c == '-' && peek(at + 1) == '-' && (!mysql || peek(at + 2) <= ' '))) {
                int lineEnd = sql.indexOf('\n', at);
                at = lineEnd < 0 ? sql.length() : lineEnd;
            } else if (c == '/' && peek(at + 1) == '*') {
                comment();
            } else {
                return true;
            }
        }
        return false;
    }

    private void comment() {
        int depth = 1;
        for (at += 2; at < sql.length() && depth > 0; at++) {
            char c = sql.charAt(at);
            if ((c == '*' && peek(at + 1) == '/') || (c == '/' && !mysql && peek(at + 1) == '*')) {
                depth += c == '*' ? -1 : 1;
                at++;
            }
        }
        if (depth > 0) {
            unfinished();
        }
    }

    private void unfinished() {
        at = sql.length();
        fault = fault == null ? Skip.UNFINISHED : fault;
    }

    private char peek(int index) {
        return index < sql.length() ? sql.charAt(index) : 0;
    }

    private static boolean isWordPart(char c) {
        return (char) ((c | 32) - 'a') < 26 || (char) (c - '0') < 10 || c == '_' || c >= 0x80;
    }
}
