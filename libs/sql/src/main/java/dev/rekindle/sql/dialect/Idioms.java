package dev.rekindle.sql.dialect;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Token.Kind;
import dev.rekindle.sql.Words;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

/** The pieces of MySQL's and DuckDB's syntax that PostgreSQL lacks or reads otherwise, and their models. */
final class Idioms {
    private static final int MAX_TYPE_TOKENS = 200;
    private static final Set<String> UNITS = Words.of("""
            microsecond millisecond second minute hour day week month quarter year decade century microseconds milliseconds
            seconds minutes hours days weeks months quarters years second_microsecond minute_microsecond minute_second
            hour_microsecond hour_second hour_minute day_microsecond day_second day_minute day_hour year_month""");
    private static final Set<String> FIELDS = Words.of("year quarter month");
    private static final Set<String> CLOCKS =
            Words.of("current_date current_time current_timestamp localtime localtimestamp");
    /** Key words to PostgreSQL, which may be columns here. */
    private static final Set<String> NAMES =
            Words.of("user session_user system_user current_catalog current_schema current_role current_user");

    private static final Set<String> MYSQL_NAMES = Words.of("""
            analyse array asymmetric authorization collation concurrently deferrable do freeze full ilike initially isnull
            notnull overlaps placing similar symmetric tablesample variadic verbose""");
    private static final Set<String> MYSQL_OPTIONS =
            Words.of("high_priority sql_big_result sql_buffer_result sql_cache sql_no_cache sql_small_result");
    /** The parser would take them for aliases or types. */
    private static final Set<String> DUCKDB_CLAUSES =
            Words.of("at describe glob lambda pivot pivot_longer pivot_wider show summarize unpack unpivot");

    private final Translation out;
    private final Dialect dialect;
    /** The depths at which an interval waits for its unit, and at which a cast does for its type. */
    private final Set<Integer> intervals = new HashSet<>();

    private final Set<Integer> casts = new HashSet<>();

    Idioms(Translation out, Dialect dialect) {
        this.out = out;
        this.dialect = dialect;
    }

    /** Returns false, having done nothing, if no idiom begins at the next token. */
    boolean translate() {
        if (sees(")") || sees(",")) {
            intervals.remove(out.depth());
            casts.remove(out.depth());
        }
        if (dialect == Dialect.UNKNOWN || out.peek(-1).is(".")) {
            return false;
        }
        return shared() || (dialect == Dialect.MYSQL ? mySql() : duckDb());
    }

    private boolean shared() {
        String word = out.peek(0).text();
        boolean call = out.peek(1).is("(");
        if (NAMES.contains(word) || (CLOCKS.contains(word) && call)) {
            out.name(word);
        } else if (call && (word.equals("cast") || word.equals("try_cast"))) {
            casts.add(out.depth() + 1);
            out.replace(1, "cast");
        } else if (word.equals("as") && casts.remove(out.depth())) {
            int length = lengthOfType();
            out.replace(
                    length,
                    length == 2 && isExactType(out.peek(1))
                            ? "as " + out.peek(1).text()
                            : "as other");
        } else if (word.equals("interval") && !out.peek(-1).is("as")) {
            intervals.add(out.depth());
            out.replace(1, "+");
        } else if (UNITS.contains(word) && out.followsValue() && intervals.remove(out.depth())) {
            out.replace(1, "");
        } else if (call && FIELDS.contains(word)) {
            out.replace(2, "extract(" + word + " from");
        } else {
            return false;
        }
        return true;
    }

    private boolean mySql() {
        Token token = out.peek(0);
        String word = token.text();
        boolean infix = out.followsValue();
        if (MYSQL_NAMES.contains(word)
                || (word.equals("only") && !out.peek(-1).text().startsWith("row"))
                || (word.equals("lateral") && !out.peek(1).is("("))) {
            out.name(word);
        } else if (token.kind() == Kind.STRING && out.peek(-1).is("as")) {
            out.name(Quoting.mySqlValue(token));
        } else if (MYSQL_OPTIONS.contains(word) || (word.equals("straight_join") && !infix)) {
            out.drop(1);
        } else if (Set.of("use", "force", "ignore").contains(word)
                && (out.peek(1).is("index") || out.peek(1).is("key"))) {
            out.drop(lengthOfType() + 1);
        } else {
            return switch (word) {
                case "||", "xor" -> inexactly(1, "or");
                case "&&" -> as(1, "and");
                case "!", "binary" -> as(1, "~");
                case "<=>" -> as(1, "is not distinct from");
                case "div", "mod" -> infix && as(1, "%");
                case "regexp", "rlike" -> as(1, "similar to");
                case "distinctrow" -> as(1, "distinct");
                case "straight_join" -> as(1, "join");
                case "," -> out.peek(-2).is("limit") && as(1, "offset");
                case "with" -> out.peek(1).is("rollup") && infix && as(2, ", ()");
                case "from" -> out.peek(1).is("dual") && !out.peek(2).is(".") && as(2, "");
                case "separator" -> out.peek(1).kind() == Kind.STRING && as(2, "");
                case "using" -> out.peek(1).kind() == Kind.WORD && out.peek(2).is(")") && as(2, "");
                case "timestampadd", "timestampdiff" ->
                    out.peek(1).is("(") && UNITS.contains(out.peek(2).text()) && as(3, word + "(0");
                case "partition" -> !out.peek(1).is("by") && as(1, Translation.OBSTACLE);
                case "procedure", "lock" -> as(1, Translation.OBSTACLE);
                default -> false;
            };
        }
        return true;
    }

    private boolean duckDb() {
        String word = out.peek(0).text();
        if (DUCKDB_CLAUSES.contains(word) && !sees("at", "time", "zone")) {
            return as(1, Translation.OBSTACLE);
        }
        return switch (word) {
            case "==" -> as(1, "=");
            case "::" -> out.peek(1).kind() == Kind.WORD && !isExactType(out.peek(1)) && as(2, ":: other");
            case "[" -> !out.followsValue() && as(1, "array [");
            case "main" ->
                out.peek(1).is(".") && out.peek(3).is("(") && as(3, out.peek(2).text());
            case "group" -> sees("group", "by", "all") && as(3, "group by ()");
            case "order" -> sees("order", "by", "all") && as(3, "order by 1");
            case "qualify" -> as(1, "having");
            case "asof", "anti", "semi", "positional" -> inexactly(1, word.equals("asof") ? "" : "inner");
            case "by" -> sees("by", "name") && !isOneOf(-1, "group order partition") && inexactly(2, "");
            case "exclude" -> out.peek(-1).is("*") && out.peek(1).is("(") && inexactly(lengthOfType() + 1, "");
            // An arrow binds more loosely than a comparison, and the others read columns that they do not name.
            case "->", "->>", "#", "columns" -> inexactly(1, word);
            default -> false;
        };
    }

    /** Any other cast may round, cut or overflow. */
    private boolean isExactType(Token type) {
        return type.is("date") || (type.is("timestamp") && dialect == Dialect.DUCKDB);
    }

    /** How many tokens come before the bracket that ends a type or a list of names. They can hide no query. */
    private int lengthOfType() {
        int open = sees("as") ? 1 : 0;
        for (int length = 1; length < MAX_TYPE_TOKENS; length++) {
            Token token = out.peek(length);
            open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (token.is(")") && open == 0) {
                return length;
            }
            if (isOneOf(length, "select from table") || Translation.isAmbiguous(token, dialect)) {
                break;
            }
        }
        out.replace(0, Translation.OBSTACLE);
        return 1;
    }

    private boolean as(int count, String model) {
        out.replace(count, model);
        return true;
    }

    private boolean inexactly(int count, String model) {
        out.loseExactness();
        return as(count, model);
    }

    private boolean sees(String... words) {
        return IntStream.range(0, words.length).allMatch(i -> out.peek(i).is(words[i]));
    }

    private boolean isOneOf(int ahead, String words) {
        return Words.of(words).contains(out.peek(ahead).text());
    }
}
