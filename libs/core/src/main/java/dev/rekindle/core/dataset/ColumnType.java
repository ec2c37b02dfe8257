package dev.rekindle.core.dataset;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import dev.rekindle.core.Labels;
import dev.rekindle.core.value.ValueType;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types that Parquet holds without loss. Only a decimal has a precision and a scale. */
public record ColumnType(Kind kind, int precision, int scale) {
    public static final String NAMES = "boolean, smallint, integer, bigint, decimal(precision, scale), real, double,"
            + " text, json, date, time, timestamp, timestamptz, uuid and bytea";

    private static final int MAX_PRECISION = 38;
    private static final Pattern DECIMAL =
            Pattern.compile("(?:decimal|numeric) ?\\( ?(\\d{1,2}) ?(?:, ?(\\d{1,2}) ?)?\\)");

    /** Each with DuckDB's name for it, and then its others. */
    public enum Kind {
        BOOLEAN(ValueType.BOOLEAN, "boolean", "bool"),
        SMALLINT(ValueType.NUMBER, "smallint", "int2"),
        INTEGER(ValueType.NUMBER, "integer", "int", "int4"),
        BIGINT(ValueType.NUMBER, "bigint", "int8"),
        DECIMAL(ValueType.NUMBER, "decimal"),
        REAL(null, "float", "real", "float4"),
        DOUBLE(null, "double", "double precision", "float8"),
        TEXT(ValueType.TEXT, "varchar", "text", "string", "character varying"),
        JSON(null, "json", "jsonb"),
        DATE(ValueType.LOCAL_TIME, "date"),
        TIME(null, "time", "time without time zone"),
        TIMESTAMP(ValueType.LOCAL_TIME, "timestamp", "timestamp without time zone", "datetime"),
        TIMESTAMPTZ(ValueType.INSTANT, "timestamp with time zone", "timestamptz"),
        UUID(ValueType.UUID, "uuid"),
        BYTEA(null, "blob", "bytea");

        private final @Nullable ValueType valueType;
        private final ImmutableList<String> names;

        Kind(@Nullable ValueType valueType, String... names) {
            this.valueType = valueType;
            this.names = ImmutableList.copyOf(names);
        }
    }

    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, 0);
    }

    /** Reads PostgreSQL's spellings and DuckDB's. A bare {@code float} is DuckDB's, of 32 bits. */
    public static Optional<ColumnType> parse(String text) {
        String name = CharMatcher.whitespace().trimAndCollapseFrom(Ascii.toLowerCase(text), ' ');
        java.util.regex.Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
            return precision >= 1 && precision <= MAX_PRECISION && scale <= precision
                    ? Optional.of(new ColumnType(Kind.DECIMAL, precision, scale))
                    : Optional.empty();
        }
        return Stream.of(Kind.values())
                .filter(kind -> kind != Kind.DECIMAL && kind.names.contains(name))
                .findFirst()
                .map(ColumnType::of);
    }

    /** The scale on which its ranges are kept, if it has one. */
    public @Nullable ValueType valueType() {
        return kind.valueType;
    }

    /** As DuckDB describes it. */
    public String duckName() {
        return Ascii.toUpperCase(kind == Kind.DECIMAL ? toString() : kind.names.get(0));
    }

    /** DuckDB and {@link #parse} both read it. */
    @Override
    public String toString() {
        return kind == Kind.DECIMAL ? "decimal(" + precision + "," + scale + ")" : Labels.of(kind);
    }
}
