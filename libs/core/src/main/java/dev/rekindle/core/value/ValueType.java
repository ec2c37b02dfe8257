package dev.rekindle.core.value;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The scales on which values are compared. Floats, {@code citext} and the rest have none, so nothing is concluded from
 * their values.
 */
public enum ValueType {
    /** {@code smallint}, {@code integer}, {@code bigint} and {@code numeric}. */
    NUMBER,
    BOOLEAN,
    /** {@code date} and {@code timestamp}, in microseconds from 1970. A date is its midnight. */
    LOCAL_TIME,
    /** {@code timestamptz}, in microseconds from 1970. */
    INSTANT,
    UUID,
    /**
     * {@code text}, {@code varchar} and enum labels, in code point order. Whoever builds a domain from a comparison must
     * know that the collation agrees: a deterministic one does on equality and prefixes, and only C on order.
     */
    TEXT,
    /** {@code character(n)}, whose trailing spaces do not count. */
    PADDED_TEXT,
    /**
     * Text under a collation that ignores letter case. Only printable ASCII that does not end in a space has a place: what
     * else equals it differs between collations.
     */
    CASELESS_TEXT;

    private static final CharMatcher SPACE = CharMatcher.is(' ');
    private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');
    private static final int UUID_LENGTH = 36;

    /** The scale of a built-in type, named as {@code format_type(oid, null)} names it. */
    public static @Nullable ValueType of(String typeName) {
        return switch (typeName) {
            case "smallint", "integer", "bigint", "numeric" -> NUMBER;
            case "boolean" -> BOOLEAN;
            case "date", "timestamp without time zone" -> LOCAL_TIME;
            case "timestamp with time zone" -> INSTANT;
            case "uuid" -> UUID;
            case "text", "character varying" -> TEXT;
            case "character" -> PADDED_TEXT;
            default -> null;
        };
    }

    /**
     * Reads the source's output, with dates in ISO style. Returns null for what it cannot place, such as a number beyond
     * 64 bits, which must then be taken as unknown.
     */
    public @Nullable Value parse(String text) {
        return switch (this) {
            case NUMBER -> Numbers.parse(text);
            case BOOLEAN ->
                switch (text) {
                    case "f", "false" -> Value.of(0);
                    case "t", "true" -> Value.of(1);
                    default -> null;
                };
            case LOCAL_TIME -> Times.parse(text, false);
            case INSTANT -> Times.parse(text, true);
            case UUID -> text.length() == UUID_LENGTH ? Value.of(text) : null;
            case TEXT -> Value.of(text);
            case PADDED_TEXT -> Value.of(SPACE.trimTrailingFrom(text));
            case CASELESS_TEXT ->
                PRINTABLE.matchesAllOf(text) && !text.endsWith(" ") ? Value.of(Ascii.toLowerCase(text)) : null;
        };
    }

    /** Text that both {@link #parse} and the source read as this value. */
    public String format(Value value) {
        return switch (this) {
            case NUMBER -> Numbers.format(value);
            case BOOLEAN -> Boolean.toString(value.whole() != 0);
            case LOCAL_TIME -> Times.format(value, false);
            case INSTANT -> Times.format(value, true);
            case UUID, TEXT, PADDED_TEXT, CASELESS_TEXT -> value.rest();
        };
    }
}
