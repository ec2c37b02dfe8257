package dev.rekindle.flows.sink;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import dev.rekindle.core.Labels;
import dev.rekindle.core.dataset.ColumnType.Kind;
import dev.rekindle.core.source.Dialect;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types of a target's columns, and how values reach them. One that would be rounded on the way is refused. */
final class TargetTypes {
    /** With no modifier, each of these takes any of its values as it is. */
    private static final Pattern KEPT_IN_POSTGRES = Pattern.compile(
            "(boolean|smallint|integer|bigint|numeric|real|double precision|text|character varying|bytea|date|time.*zone|interval|uuid|jsonb?|inet|cidr|macaddr8?|\\w+range)(\\[])?");

    private final Dialect dialect;
    private final String exactText;
    private final int digits;
    private final int scale;

    TargetTypes(Dialect dialect, String product) {
        this.dialect = dialect;
        exactText = " character set utf8mb4 collate "
                + (product.equals("MariaDB") ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
        digits = dialect == Dialect.MYSQL ? 65 : 38;
        scale = dialect == Dialect.MYSQL ? 30 : 16;
    }

    String of(Layout.Field field, boolean inKey) {
        if (field.kind == Kind.DECIMAL && field.precision > 0 && (dialect == Dialect.POSTGRESQL || fits(field))) {
            return "decimal(%d, %d)".formatted(field.precision, field.scale);
        }
        if (dialect == Dialect.POSTGRESQL) {
            return field.builtInType()
                    .filter(KEPT_IN_POSTGRES.asMatchPredicate())
                    .orElse("text");
        }
        boolean mySql = dialect == Dialect.MYSQL;
        return switch (field.kind) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, DATE -> Labels.of(field.kind);
            case DECIMAL -> "decimal(%d, %d)".formatted(digits, scale);
            case REAL, DOUBLE -> "double precision";
            case TEXT, JSON -> mySql ? (inKey ? "varchar(255)" : "longtext") + exactText : "varchar(4000)";
            case UUID -> "char(36)";
            case BYTEA -> !mySql ? "varbinary(4000)" : inKey ? "varbinary(255)" : "longblob";
            case TIME -> "time(6)";
            case TIMESTAMP -> mySql ? "datetime(6)" : "timestamp(6)";
            case TIMESTAMPTZ -> mySql ? "datetime(6)" : "timestamp(6) with time zone";
        };
    }

    /** An expression that is equal only for the same value. MySQL sorts long texts by their start alone. */
    String identity(Layout.Field field, String column) {
        if (dialect == Dialect.POSTGRESQL) {
            return column + "::text";
        }
        boolean isLong = field.kind == Kind.TEXT || field.kind == Kind.JSON || field.kind == Kind.BYTEA;
        return dialect == Dialect.MYSQL && isLong ? "sha2(" + column + ", 256)" : column;
    }

    void bindCell(PreparedStatement statement, int place, Layout.Field field, boolean inKey, @Nullable String text)
            throws SQLException {
        if (text == null && inKey) {
            throw field.refusal("needs a value in every row.");
        }
        if (dialect == Dialect.POSTGRESQL) {
            statement.setObject(place, text, Types.OTHER);
        } else {
            bind(statement, place, text == null ? null : valueOf(field, inKey, text));
        }
    }

    void bind(PreparedStatement statement, int place, @Nullable Object value) throws SQLException {
        if (dialect == Dialect.POSTGRESQL && value instanceof String) {
            statement.setObject(place, value, Types.OTHER);
        } else if (dialect == Dialect.MYSQL && value instanceof OffsetDateTime moment) {
            statement.setObject(
                    place, moment.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
        } else {
            statement.setObject(place, value);
        }
    }

    private boolean fits(Layout.Field field) {
        return field.precision > 0 && field.precision <= digits && field.scale <= scale;
    }

    private Object valueOf(Layout.Field field, boolean inKey, String text) {
        try {
            return switch (field.kind) {
                case BOOLEAN -> text.equals("t");
                case SMALLINT, INTEGER, BIGINT -> Long.valueOf(text);
                case DECIMAL -> new BigDecimal(text).setScale(fits(field) ? field.scale : scale);
                case REAL, DOUBLE ->
                    dialect == Dialect.MYSQL ? new BigDecimal(text).doubleValue() : Double.parseDouble(text);
                case TEXT, JSON, UUID -> {
                    // SQL cuts off spaces that do not fit, and says nothing.
                    int room = dialect != Dialect.MYSQL ? 4_000 : inKey ? 255 : Integer.MAX_VALUE;
                    Preconditions.checkArgument(text.codePointCount(0, text.length()) <= room);
                    yield text;
                }
                case BYTEA -> HexFormat.of().parseHex(text, 2, text.length());
                case DATE -> LocalDate.parse(text);
                case TIME -> dialect == Dialect.MYSQL ? text : LocalTime.parse(text);
                case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
                case TIMESTAMPTZ -> OffsetDateTime.parse(text.replace(' ', 'T'));
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw field.refusal("has the value %s, which the target's %s cannot hold exactly. Convert it in the query."
                    .formatted(Ascii.truncate(text, 80, "..."), of(field, inKey).replace(exactText, "")));
        }
    }
}
