package dev.rekindle.sql.footprint;

import dev.rekindle.core.value.ValueType;
import java.util.UUID;

/** A type together with its collation, told apart only as far as comparing and casting need. */
public enum SqlType {
    INTEGER(ValueType.NUMBER, "numeric"),
    NUMERIC(ValueType.NUMBER, "numeric"),
    /** What EXTRACT gives: a whole number, which may be held as a float. */
    DATE_PART(ValueType.NUMBER, "numeric"),
    BOOLEAN(ValueType.BOOLEAN, "boolean"),
    DATE(ValueType.LOCAL_TIME, "date"),
    TIMESTAMP(ValueType.LOCAL_TIME, "timestamp"),
    TIMESTAMPTZ(ValueType.INSTANT, "timestamptz"),
    UUID(ValueType.UUID, "uuid"),
    /** {@code text} or {@code varchar} that sorts by code point. */
    SORTED_TEXT(ValueType.TEXT, "text"),
    /** {@code text} or {@code varchar} that is equal only if it is the same. */
    TEXT(ValueType.TEXT, "text"),
    PADDED_TEXT(ValueType.PADDED_TEXT, "bpchar"),
    /** Text under one of MySQL's usual collations, which ignore letter case. */
    CASELESS_TEXT(ValueType.CASELESS_TEXT, "text"),
    ENUM(ValueType.TEXT, "text"),
    /** Only a test for NULL is followed, so any scale will do. */
    OTHER(ValueType.TEXT, "text"),
    /** Not even that, since a row of NULLs is null. */
    COMPOSITE(ValueType.TEXT, "text");

    private final ValueType scale;
    private final String literalType;

    SqlType(ValueType scale, String literalType) {
        this.scale = scale;
        this.literalType = literalType;
    }

    /** For a type named as {@code format_type(oid, null)} names it, under a deterministic collation. */
    public static SqlType of(String typeName) {
        ValueType scale = ValueType.of(typeName);
        if (scale == null) {
            return OTHER;
        }
        return switch (scale) {
            case NUMBER -> typeName.equals("numeric") ? NUMERIC : INTEGER;
            case BOOLEAN -> BOOLEAN;
            case LOCAL_TIME -> typeName.equals("date") ? DATE : TIMESTAMP;
            case INSTANT -> TIMESTAMPTZ;
            case UUID -> UUID;
            case TEXT -> TEXT;
            case PADDED_TEXT -> PADDED_TEXT;
            case CASELESS_TEXT -> CASELESS_TEXT;
        };
    }

    ValueType scale() {
        return scale;
    }

    /** Reading a quoted literal as this type gives the value that comparing it with this type does. */
    String literalType() {
        return literalType;
    }

    boolean hasEquality() {
        return this != OTHER && this != COMPOSITE;
    }

    boolean hasOrder() {
        return hasEquality() && this != TEXT && this != PADDED_TEXT && this != CASELESS_TEXT && this != ENUM;
    }

    boolean isText() {
        return this == TEXT || this == SORTED_TEXT;
    }

    boolean isTime() {
        return scale == ValueType.LOCAL_TIME || scale == ValueType.INSTANT;
    }
}
