package dev.rekindle.cache.format;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * Chooses one column's Arrow type from its first rows, and then stores its values. It is the source's text unless a type
 * holds every one of those values exactly. A later value that the type cannot hold fails the answer.
 */
final class ArrowColumn {
    private static final int NUMERIC = 1700;
    private static final int DECIMAL_DIGITS = 38;

    private final Column column;
    private final int cell;
    private @Nullable Typed<?, ?> typed;

    // For a numeric, the most digits so far on each side of the point.
    private int wholeDigits;
    private int scale;

    private interface Setter<V, T> {
        void set(V vector, int row, T value);
    }

    private record Typed<V, T>(
            ArrowType type, Class<V> vectorClass, Function<String, @Nullable T> parser, Setter<V, T> setter) {
        static <V, T> Typed<V, T> of(
                MinorType type, Class<V> vectorClass, Function<String, @Nullable T> parser, Setter<V, T> setter) {
            return new Typed<>(type.getType(), vectorClass, parser, setter);
        }

        boolean store(FieldVector vector, int row, String text) {
            T value = parser.apply(text);
            if (value != null) {
                setter.set(vectorClass.cast(vector), row, value);
            }
            return value != null;
        }
    }

    /** {@code whole} says that the first rows are all the rows. */
    ArrowColumn(Column column, int cell, boolean whole) {
        this.column = column;
        this.cell = cell;
        this.typed = column.typeOid() == NUMERIC && whole ? decimal() : typeOf(column.typeOid());
    }

    /** Looks at one of the first rows. */
    void consider(Rows.Cursor row) {
        Typed<?, ?> candidate = typed;
        String text = candidate == null ? null : row.text(cell);
        if (candidate == null || text == null) {
            return;
        }
        if (column.typeOid() == NUMERIC) {
            widen(text);
        } else if (candidate.parser().apply(text) == null) {
            typed = null;
        }
    }

    Field field() {
        ArrowType type = typed == null ? ArrowType.Utf8.INSTANCE : typed.type();
        return new Field(
                column.name(), new FieldType(true, type, null, Map.of("postgresql.type", column.type())), List.of());
    }

    /** What is not stored is NULL. */
    void store(FieldVector vector, int index, Rows rows, Rows.Cursor row) {
        if (row.length(cell) < 0) {
            return;
        }
        if (typed == null) {
            ((VarCharVector) vector).setSafe(index, rows.data(), row.offset(cell), row.length(cell));
        } else if (!typed.store(vector, index, requireNonNull(row.text(cell)))) {
            throw new RekindleException(
                    ErrorCode.UNSUPPORTED,
                    "The column \"%s\" has a value that its Arrow type cannot hold. Cast it to text."
                            .formatted(column.name()));
        }
    }

    private void widen(String numeric) {
        int point = numeric.indexOf('.');
        int start = numeric.startsWith("-") ? 1 : 0;
        int end = point < 0 ? numeric.length() : point;
        wholeDigits = Math.max(wholeDigits, numeric.charAt(start) == '0' ? 0 : end - start);
        scale = Math.max(scale, point < 0 ? 0 : numeric.length() - point - 1);
        boolean finite = Character.isDigit(numeric.charAt(start));
        typed = finite && wholeDigits + scale <= DECIMAL_DIGITS ? decimal() : null;
    }

    private Typed<?, ?> decimal() {
        return new Typed<DecimalVector, BigDecimal>(
                new ArrowType.Decimal(DECIMAL_DIGITS, scale, 128),
                DecimalVector.class,
                text -> new BigDecimal(text).setScale(scale),
                DecimalVector::setSafe);
    }

    private static @Nullable Typed<?, ?> typeOf(int oid) {
        return switch (oid) {
            case 16 ->
                Typed.of(
                        MinorType.BIT, BitVector.class, text -> text.equals("t") ? 1 : 0, (v, i, x) -> v.setSafe(i, x));
            case 17 ->
                Typed.of(MinorType.VARBINARY, VarBinaryVector.class, ExactValues::bytea, (v, i, x) -> v.setSafe(i, x));
            case 20 ->
                Typed.of(
                        MinorType.BIGINT, BigIntVector.class, text -> Long.valueOf(text), (v, i, x) -> v.setSafe(i, x));
            case 21 ->
                Typed.of(
                        MinorType.SMALLINT,
                        SmallIntVector.class,
                        text -> Short.valueOf(text),
                        (v, i, x) -> v.setSafe(i, x));
            case 23 ->
                Typed.of(MinorType.INT, IntVector.class, text -> Integer.valueOf(text), (v, i, x) -> v.setSafe(i, x));
            case 700 ->
                Typed.of(MinorType.FLOAT4, Float4Vector.class, ExactValues::float4, (v, i, x) -> v.setSafe(i, x));
            case 701 ->
                Typed.of(MinorType.FLOAT8, Float8Vector.class, ExactValues::float8, (v, i, x) -> v.setSafe(i, x));
            case 1082 ->
                Typed.of(
                        MinorType.DATEDAY,
                        DateDayVector.class,
                        ExactValues::date,
                        (v, i, x) -> v.setSafe(i, Math.toIntExact(x)));
            case 1083 ->
                Typed.of(MinorType.TIMEMICRO, TimeMicroVector.class, ExactValues::time, (v, i, x) -> v.setSafe(i, x));
            case 1114 -> timestamp(null);
            case 1184 -> timestamp("UTC");
            default -> null;
        };
    }

    private static Typed<?, ?> timestamp(@Nullable String zone) {
        return new Typed<TimeStampVector, Long>(
                new ArrowType.Timestamp(TimeUnit.MICROSECOND, zone),
                TimeStampVector.class,
                ExactValues::timestamp,
                TimeStampVector::setSafe);
    }
}
