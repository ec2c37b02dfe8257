package dev.rekindle.sql.dialect;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.ArrayText;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Token.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts a query's parameters, written {@code $1} or {@code ?}, into its SQL. An array under ANY or ALL becomes a list. */
public final class Parameters {
    private static final Pattern WHOLE = Pattern.compile("\\d{1,19}");
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,19}");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,400}(\\.\\d{1,400})?([eE][+-]?\\d{1,3})?");

    /** What a parameter's declared type means for the way in which it is written. */
    public enum Type {
        /** It is text, which the source converts. */
        INFERRED,
        BOOLEAN,
        NUMBER,
        DATE,
        TIMESTAMP,
        INSTANT;

        /** For the oid of a type, or of an array of it. */
        public static Type of(int oid) {
            return switch (oid) {
                case Query.WRITTEN_AS_BOOLEAN, 16, 1000 -> BOOLEAN;
                case 20, 21, 23, 700, 701, 1700, 1005, 1007, 1016, 1021, 1022, 1231 -> NUMBER;
                case 1082, 1182 -> DATE;
                case 1114, 1115 -> TIMESTAMP;
                case 1184, 1185 -> INSTANT;
                default -> INFERRED;
            };
        }
    }

    private Parameters() {}

    /** How many the SQL takes. */
    public static int count(String sql, Dialect dialect) {
        List<Token> tokens = Lexer.tokens(sql, dialect);
        int marks = (int) tokens.stream().filter(token -> token.is("?")).count();
        int numbered = tokens.stream()
                .filter(token -> token.kind() == Kind.PARAMETER && !token.is("?"))
                .mapToInt(Parameters::numberOf)
                .max()
                .orElse(0);
        if (marks > 0 && numbered > 0) {
            throw new RekindleException(ErrorCode.QUERY_REJECTED, "Write all parameters as $1, $2, or all as ?.");
        }
        return marks + numbered;
    }

    /** Whether it is declared as an integer, or an array of them. Binding then takes no other value. */
    public static boolean isInteger(int number, List<Integer> oids) {
        return number >= 1
                && number <= oids.size()
                && Set.of(20, 21, 23, 1005, 1007, 1016).contains(oids.get(number - 1));
    }

    public static Type typeOf(int number, List<Integer> oids) {
        return Type.of(number <= oids.size() ? oids.get(number - 1) : 0);
    }

    /** {@code writer} gives the SQL for each value, in the order of their places. A count after LIMIT is written as it is. */
    public static String bind(
            String sql,
            List<@Nullable String> values,
            List<Integer> oids,
            Dialect dialect,
            BiFunction<@Nullable String, Type, String> writer) {
        if (count(sql, dialect) != values.size()) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST,
                    "The SQL takes %d parameters, and %d were given.".formatted(count(sql, dialect), values.size()));
        }
        List<Token> tokens = Lexer.tokens(sql, dialect);
        IntFunction<String> text =
                i -> i >= 0 && i < tokens.size() ? tokens.get(i).text() : "";
        StringBuilder bound = new StringBuilder();
        int copied = 0;
        int marks = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.kind() != Kind.PARAMETER) {
                continue;
            }
            int number = token.is("?") ? ++marks : numberOf(token);
            String value = values.get(number - 1);
            Type type = typeOf(number, oids);
            if (value != null && isInteger(number, oids)) {
                requireIntegers(value);
            }
            String lead = text.apply(i - 3) + text.apply(i - 2) + text.apply(i - 1);
            boolean listed = Set.of("=any(", "<>all(", "!=all(").contains(lead)
                    && text.apply(i + 1).equals(")");
            boolean counts = Set.of("limit", "offset").contains(text.apply(i - 1))
                    || (text.apply(i - 1).equals(",") && text.apply(i - 3).equals("limit"));
            bound.append(sql, copied, tokens.get(listed ? i - 3 : i).start()).append(' ');
            if (listed) {
                bound.append(lead.startsWith("=") ? "in (" : "not in (").append(list(value, type, writer));
            } else {
                boolean array = value != null && value.startsWith("{");
                boolean skips =
                        text.apply(i - 1).equals("offset") || text.apply(i + 1).equals(",");
                bound.append(counts ? rowCount(value, skips) : writer.apply(value, array ? Type.INFERRED : type));
            }
            bound.append(' ');
            copied = token.end();
        }
        return bound.append(sql, copied, sql.length()).toString();
    }

    /** For MySQL or DuckDB. */
    public static String literal(@Nullable String value, Type type, Dialect dialect) {
        if (value == null) {
            return "null";
        }
        String text = Quoting.text(value, dialect);
        return switch (type) {
            case INFERRED -> text;
            case BOOLEAN -> Boolean.toString(truthOf(value));
            case NUMBER -> NUMBER.matcher(value).matches() ? value : "cast(" + text + " as double)";
            case DATE -> "date " + text;
            case TIMESTAMP -> "timestamp " + text.replace('T', ' ');
            case INSTANT ->
                dialect == Dialect.MYSQL
                        ? "convert_tz(timestamp '%s', '+00:00', @@time_zone)".formatted(inUtc(value))
                        : "timestamptz " + text;
        };
    }

    public static boolean truthOf(String value) {
        return switch (Ascii.toLowerCase(value.strip())) {
            case "t", "true", "1", "y", "yes", "on" -> true;
            case "f", "false", "0", "n", "no", "off" -> false;
            default -> throw invalid("A boolean parameter must be true or false.");
        };
    }

    /** A long fraction would have a column converted to compare with it, which can fail on a row that rules hide. */
    private static void requireIntegers(String value) {
        List<@Nullable String> items =
                value.startsWith("{") ? ArrayText.items(value) : Collections.singletonList(value);
        if (!items.stream()
                .allMatch(item -> item == null || INTEGER.matcher(item).matches())) {
            throw invalid("A parameter that is declared as an integer must be a whole number.");
        }
    }

    private static String inUtc(String instant) {
        Value value = ValueType.INSTANT.parse(instant.replace("Z", "+00"));
        if (value == null) {
            throw invalid("A timestamptz parameter must look like 2026-01-31T13:45:00Z.");
        }
        return ValueType.INSTANT.format(value).replace("+00", "");
    }

    private static String list(@Nullable String array, Type type, BiFunction<@Nullable String, Type, String> writer) {
        List<@Nullable String> items = array == null ? Collections.singletonList(null) : ArrayText.items(array);
        return items.isEmpty()
                ? "select null where 1 = 0"
                : items.stream().map(item -> writer.apply(item, type)).collect(Collectors.joining(", "));
    }

    /** NULL, as in PostgreSQL, limits nothing and skips nothing. */
    private static String rowCount(@Nullable String value, boolean skips) {
        if (value == null) {
            return skips ? "0" : Integer.toString(Integer.MAX_VALUE);
        }
        if (!WHOLE.matcher(value).matches()) {
            throw invalid("A parameter of LIMIT or OFFSET must be a whole number.");
        }
        return value;
    }

    private static int numberOf(Token parameter) {
        Integer number = Ints.tryParse(parameter.text().substring(1));
        if (number == null || number < 1 || number > Query.MAX_PARAMS) {
            throw new RekindleException(ErrorCode.QUERY_REJECTED, "42P02", "Parameters are $1 to $65535.", null);
        }
        return number;
    }

    private static RekindleException invalid(String message) {
        return new RekindleException(ErrorCode.QUERY_REJECTED, "22P02", message, null);
    }
}
