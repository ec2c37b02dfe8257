package dev.rekindle.datasets.rows;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.math.LongMath;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.TableShape;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** One column's value in the row that is being read. It holds it until the whole row is known to be good. */
final class Cell {
    private static final CharMatcher SPACE = CharMatcher.whitespace();
    private static final int LONG_DIGITS = 18;
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    final TableShape.Field column;
    boolean present;

    private final ColumnType.Kind kind;
    private final int precision;
    private final int scale;
    private final long most;
    private final long least;
    private long number;
    private @Nullable Object object;

    Cell(TableShape.Field column) {
        this.column = column;
        kind = column.type().kind();
        scale = column.type().scale();
        precision = kind == ColumnType.Kind.DECIMAL ? column.type().precision() : LONG_DIGITS + 1;
        most = switch (kind) {
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            default -> precision > LONG_DIGITS ? Long.MAX_VALUE : LongMath.pow(10, precision) - 1;
        };
        least = kind == ColumnType.Kind.DECIMAL ? -most : -most - 1;
    }

    boolean isText() {
        return kind == ColumnType.Kind.TEXT;
    }

    /** Text is kept as it is. Around any other value spaces are ignored, and nothing else is NULL. */
    void read(char[] text, int offset, int length, NumberText numbers, TimeText times) {
        int from = offset;
        int to = offset + length;
        if (kind == ColumnType.Kind.TEXT) {
            object = string(text, from, to);
            present = true;
            return;
        }
        while (from < to && SPACE.matches(text[from])) {
            from++;
        }
        while (from < to && SPACE.matches(text[to - 1])) {
            to--;
        }
        if (from < to) {
            switch (kind) {
                case SMALLINT, INTEGER, BIGINT, DECIMAL -> readExact(text, from, to, numbers);
                case DATE -> number = times.date(text, from, to);
                default -> readOther(string(text, from, to), numbers, times);
            }
            present = true;
        }
    }

    DuckDBAppender appendTo(DuckDBAppender row) throws SQLException {
        if (!present) {
            return row.appendNull();
        }
        return switch (kind) {
            case BOOLEAN -> row.append(number != 0);
            case SMALLINT -> row.append((short) number);
            case INTEGER -> row.append((int) number);
            case BIGINT -> row.append(number);
            case DECIMAL -> appendDecimal(row);
            case REAL -> row.append((float) Double.longBitsToDouble(number));
            case DOUBLE -> row.append(Double.longBitsToDouble(number));
            case TEXT, JSON -> row.append((String) object);
            case DATE -> row.appendEpochDays((int) number);
            case TIME -> row.appendDayMicros(number);
            case TIMESTAMP, TIMESTAMPTZ -> row.appendEpochMicros(number);
            case UUID -> row.append((UUID) object);
            case BYTEA -> row.append((byte[]) object);
        };
    }

    /** DuckDB keeps a decimal in the smallest integer that holds it. */
    private DuckDBAppender appendDecimal(DuckDBAppender row) throws SQLException {
        if (precision <= 4) {
            return row.appendDecimal((short) number);
        }
        if (precision <= 9) {
            return row.appendDecimal((int) number);
        }
        return precision <= LONG_DIGITS ? row.appendDecimal(number) : row.append((BigDecimal) object);
    }

    private void readExact(char[] text, int from, int to, NumberText numbers) {
        if (kind == ColumnType.Kind.DECIMAL && precision > LONG_DIGITS) {
            long quick = numbers.quickly(text, from, to, scale);
            object = quick == NumberText.SLOW
                    ? numbers.exactly(new String(text, from, to - from), precision, scale)
                    : BigDecimal.valueOf(quick, scale);
            return;
        }
        number = numbers.quickly(text, from, to, scale);
        if (number == NumberText.SLOW) {
            BigInteger unscaled = numbers.exactly(new String(text, from, to - from), precision, scale)
                    .unscaledValue();
            if (unscaled.bitLength() >= Long.SIZE) {
                throw NumberText.tooLarge();
            }
            number = unscaled.longValue();
        }
        if (number > most || number < least) {
            throw NumberText.tooLarge();
        }
    }

    private void readOther(String text, NumberText numbers, TimeText times) {
        switch (kind) {
            case BOOLEAN -> number = truthOf(text);
            case REAL, DOUBLE ->
                number = Double.doubleToLongBits(numbers.approximately(text, kind == ColumnType.Kind.REAL));
            case TIME -> number = times.time(text);
            case TIMESTAMP -> number = times.timestamp(text);
            case TIMESTAMPTZ -> number = times.instant(text);
            case UUID -> object = uuid(text);
            case BYTEA -> object = bytes(text);
            default -> object = JsonRows.checked(text);
        }
    }

    /** PostgreSQL's clients cannot be sent a NUL, and UTF-8 has no half of a surrogate pair. */
    private static String string(char[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            char c = text[at];
            if (Character.isHighSurrogate(c) && at + 1 < to && Character.isLowSurrogate(text[at + 1])) {
                at++;
            } else if (c == 0 || Character.isSurrogate(c)) {
                throw new BadValueException("has a NUL or half a character in it.");
            }
        }
        return new String(text, from, to - from);
    }

    private static int truthOf(String text) {
        return switch (Ascii.toLowerCase(text)) {
            case "true", "t", "yes", "y", "1" -> 1;
            case "false", "f", "no", "n", "0" -> 0;
            default -> throw new BadValueException("is not true or false.");
        };
    }

    private static UUID uuid(String text) {
        if (!UUID_FORM.matcher(text).matches()) {
            throw new BadValueException("is not a UUID.");
        }
        return UUID.fromString(text);
    }

    private static byte[] bytes(String text) {
        try {
            Preconditions.checkArgument(text.startsWith("\\x"));
            return HexFormat.of().parseHex(text, 2, text.length());
        } catch (IllegalArgumentException e) {
            throw new BadValueException("is not \\x and then pairs of hexadecimal digits.");
        }
    }
}
