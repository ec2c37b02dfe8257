package dev.rekindle.sources.jdbc;

import dev.rekindle.core.value.Times;
import dev.rekindle.core.value.ValueType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A column of an answer, and how its values become PostgreSQL's text. */
public record Output(String name, CellType type, Cell cell) {
    private static final int PLAIN_DIGITS = 15;

    /** Whatever it gives for a NULL is ignored. */
    public interface Cell {
        @Nullable
        String read(ResultSet row, int column) throws SQLException;
    }

    /** By its JDBC type. One that PostgreSQL has no equal of is text. */
    static Output of(ResultSetMetaData columns, int column) throws SQLException {
        CellType type =
                switch (columns.getColumnType(column)) {
                    case Types.BOOLEAN, Types.BIT -> CellType.BOOLEAN;
                    case Types.TINYINT -> CellType.SMALLINT;
                    case Types.SMALLINT -> columns.isSigned(column) ? CellType.SMALLINT : CellType.INTEGER;
                    case Types.INTEGER -> columns.isSigned(column) ? CellType.INTEGER : CellType.BIGINT;
                    case Types.BIGINT -> columns.isSigned(column) ? CellType.BIGINT : CellType.NUMERIC;
                    case Types.DECIMAL, Types.NUMERIC -> CellType.NUMERIC;
                    case Types.REAL -> CellType.REAL;
                    case Types.FLOAT, Types.DOUBLE -> CellType.DOUBLE;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> CellType.BYTEA;
                    case Types.DATE -> CellType.DATE;
                    case Types.TIME -> CellType.TIME;
                    case Types.TIMESTAMP -> CellType.TIMESTAMP;
                    case Types.TIMESTAMP_WITH_TIMEZONE -> CellType.TIMESTAMPTZ;
                    default -> CellType.TEXT;
                };
        return new Output(columns.getColumnLabel(column), type, cellOf(type));
    }

    /** For Java's or DuckDB's text of a finite float: without a needless {@code .0}, and with an exponent only far from 1. */
    static String floatText(String text) {
        if (!Character.isDigit(text.charAt(text.length() - 1))) {
            return text;
        }
        BigDecimal value = new BigDecimal(text).stripTrailingZeros();
        int exponent = value.precision() - value.scale() - 1;
        if (value.signum() == 0) {
            return text.startsWith("-") ? "-0" : "0";
        }
        return exponent >= -4 && exponent < PLAIN_DIGITS
                ? value.toPlainString()
                : String.format(
                        Locale.ROOT,
                        "%se%+03d",
                        value.movePointLeft(exponent).stripTrailingZeros().toPlainString(),
                        exponent);
    }

    private static Cell cellOf(CellType type) {
        return switch (type) {
            case BOOLEAN -> (row, column) -> row.getBoolean(column) ? "t" : "f";
            case SMALLINT, INTEGER, BIGINT -> (row, column) -> Long.toString(row.getLong(column));
            case NUMERIC -> (row, column) -> written(row.getBigDecimal(column), BigDecimal::toPlainString);
            case REAL -> (row, column) -> floatText(Float.toString(row.getFloat(column)));
            case DOUBLE -> (row, column) -> floatText(Double.toString(row.getDouble(column)));
            case BYTEA ->
                (row, column) -> written(
                        row.getBytes(column), bytes -> "\\x" + HexFormat.of().formatHex(bytes));
            case DATE ->
                (row, column) -> written(
                        row.getObject(column, LocalDate.class),
                        day -> ValueType.LOCAL_TIME.format(Times.valueOf(day.atStartOfDay())));
            case TIME ->
                (row, column) ->
                        written(row.getObject(column, LocalTime.class), DateTimeFormatter.ISO_LOCAL_TIME::format);
            case TIMESTAMP ->
                (row, column) -> written(row.getObject(column, LocalDateTime.class), time -> timeText(time, ""));
            case TIMESTAMPTZ ->
                (row, column) -> written(
                        row.getObject(column, OffsetDateTime.class),
                        time -> timeText(
                                time.toLocalDateTime(), time.getOffset().getId().replace("Z", "+00")));
            default -> ResultSet::getString;
        };
    }

    /** With all its decimals, which may be more than PostgreSQL's six. */
    static String timeText(LocalDateTime time, String offset) {
        String day =
                ValueType.LOCAL_TIME.format(Times.valueOf(time.toLocalDate().atStartOfDay()));
        String clock = " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + offset;
        return day.endsWith(" BC") ? day.replace(" BC", clock + " BC") : day + clock;
    }

    private static <T> @Nullable String written(@Nullable T value, Function<T, String> form) {
        return value == null ? null : form.apply(value);
    }
}
