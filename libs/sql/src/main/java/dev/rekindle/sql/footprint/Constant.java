package dev.rekindle.sql.footprint;

import static java.util.stream.Collectors.joining;

import dev.rekindle.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Values that no row has a part in, which the source works out for each query. They come as an array: the fragments, with
 * commas between them, go between {@code opening} and {@code closing}.
 *
 * @param against the type that they are compared with
 */
record Constant(String opening, List<Fragment> fragments, String closing, boolean mayBeEmpty, SqlType against) {
    private static final Pattern INTEGER = Pattern.compile("0|[1-9][0-9]{0,8}");
    private static final Pattern DATE = Pattern.compile("'[1-9][0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])'");
    private static final Pattern TEXT = Pattern.compile("'[^'\\\\]*'");

    /** One of its values, and that value's type. */
    record Element(String type, @Nullable String text) {}

    /** @param untyped it is a quoted literal, which takes its type from what it is compared with */
    static Constant one(Fragment fragment, boolean untyped, SqlType against) {
        String closing = untyped ? "]::" + against.literalType() + "[]" : "]";
        return new Constant("array[", List.of(fragment), closing, false, against);
    }

    /** An IN list takes the type that it has in common with its operand, for which a leading NULL stands. */
    static Constant list(List<Fragment> fragments, SqlType against) {
        return against == SqlType.ENUM
                ? new Constant("array[", fragments, "]", false, against)
                : new Constant("(array[null::" + against.literalType() + ", ", fragments, "])[2:]", false, against);
    }

    static Constant array(Fragment fragment, boolean untyped, SqlType against) {
        String closing = untyped ? ")::" + against.literalType() + "[]" : ")";
        return new Constant("(", List.of(fragment), closing, true, against);
    }

    /** Its one element, if it is a literal so plain that the source need not be asked what it means. */
    @Nullable
    Element plain(List<Token> statement) {
        if (against == SqlType.ENUM || fragments.size() != 1 || !opening.equals("array[")) {
            return null;
        }
        String sql = fragments.get(0).sql(statement);
        return switch (closing) {
            case "]" -> INTEGER.matcher(sql).matches() ? new Element("integer", sql) : null;
            case "]::date[]" ->
                DATE.matcher(sql).matches() ? new Element("date", sql.substring(1, sql.length() - 1)) : null;
            case "]::text[]" ->
                TEXT.matcher(sql).matches() ? new Element("text", sql.substring(1, sql.length() - 1)) : null;
            default -> null;
        };
    }

    /** Its elements, if each is one of the {@link Literals}. */
    @Nullable
    List<Element> literals(List<Token> statement) {
        List<Element> elements = new ArrayList<>();
        for (Fragment fragment : fragments) {
            Element element = mayBeEmpty ? null : Literals.read(fragment.sql(statement), against);
            if (element == null) {
                return null;
            }
            elements.add(element);
        }
        return elements;
    }

    /** Selects, for each element: its type, whether it is NULL, and its text, with dates in ISO style. One that brings
     * a collation of its own to the comparison is given no type.
     */
    String elements(List<Token> statement) {
        return """
                case when pg_catalog.pg_collation_for(v::text) in ('"default"', '"C"') then pg_catalog.pg_typeof(v)::text end,
                v is null, %s from pg_catalog.unnest(%s) v""".formatted(
                SqlText.valueOf("v", against == SqlType.ENUM),
                fragments.stream().map(fragment -> fragment.sql(statement)).collect(joining(", ", opening, closing)));
    }
}
