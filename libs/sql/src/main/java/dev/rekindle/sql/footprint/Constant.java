package dev.rekindle.sql.footprint;

import static java.util.stream.Collectors.joining;

import dev.rekindle.sql.Token;
import java.util.List;

/**
 * Values that no row has a part in, which the source works out for each query. They come as an array: the fragments, with
 * commas between them, go between {@code opening} and {@code closing}.
 *
 * @param labels they belong to an enum
 */
record Constant(String opening, List<Fragment> fragments, String closing, boolean mayBeEmpty, boolean labels) {
    /** @param untyped it is a quoted literal, which takes its type from what it is compared with */
    static Constant one(Fragment fragment, boolean untyped, SqlType against) {
        String closing = untyped ? "]::" + against.literalType() + "[]" : "]";
        return new Constant("array[", List.of(fragment), closing, false, against == SqlType.ENUM);
    }

    /** An IN list takes the type that it has in common with its operand, for which a leading NULL stands. */
    static Constant list(List<Fragment> fragments, SqlType against) {
        return against == SqlType.ENUM
                ? new Constant("array[", fragments, "]", false, true)
                : new Constant("(array[null::" + against.literalType() + ", ", fragments, "])[2:]", false, false);
    }

    static Constant array(Fragment fragment, boolean untyped, SqlType against) {
        String closing = untyped ? ")::" + against.literalType() + "[]" : ")";
        return new Constant("(", List.of(fragment), closing, true, against == SqlType.ENUM);
    }

    /** Selects, for each element: its type, whether it is NULL, and its text, with dates in ISO style. One that brings
     * a collation of its own to the comparison is given no type.
     */
    String elements(List<Token> statement) {
        return """
                case when pg_catalog.pg_collation_for(v::text) in ('"default"', '"C"') then pg_catalog.pg_typeof(v)::text end,
                v is null, %s from pg_catalog.unnest(%s) v""".formatted(
                SqlText.valueOf("v", labels),
                fragments.stream().map(fragment -> fragment.sql(statement)).collect(joining(", ", opening, closing)));
    }
}
