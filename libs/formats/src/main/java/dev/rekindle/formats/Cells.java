package dev.rekindle.formats;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.core.value.Times;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns Debezium's values into the source's text, where that is certain. Null stands for unknown. {@code
 * docs/producers.md} lists what is left out, and why.
 *
 * @param binlog the connector may be that of MySQL or MariaDB
 * @param unavailable what the connector writes for a value that the log left out
 */
record Cells(boolean binlog, String unavailable) {
    private static final int MAX_TEXT = 1_000;
    private static final Set<String> INTEGERS = Set.of("int8", "int16", "int32", "int64");
    private static final Set<String> STRINGS = Set.of("string", "io.debezium.data.Enum", "io.debezium.data.Uuid");
    private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
    private static final Pattern NOT_BASE64 = Pattern.compile("-\\d+|-?\\d+\\.\\d+");
    private static final CharMatcher MASK = CharMatcher.is('*');
    private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);

    /** What {@code enable.time.adjuster} makes of 0001-01-01, which many programs write for "no date". */
    private static final LocalDate ADJUSTED_FIRST_DAY = LocalDate.of(2001, 1, 1);

    /** What a YEAR of 0000 is sent as. */
    private static final int ZERO_YEAR = 1900;

    private static final int FIRST_GREGORIAN_YEAR = 1583;
    private static final int LAST_YEAR = 9999;

    @Nullable
    String text(JsonNode value, ValueType scale, RowSchema.@Nullable Column column) {
        String type = column == null ? null : column.type();
        try {
            return switch (scale) {
                case NUMBER -> number(value, type, column == null ? null : column.scale());
                case BOOLEAN -> value.isBoolean() ? value.asText() : null;
                case LOCAL_TIME -> type == null ? null : time(localTime(value, type), scale);
                case INSTANT ->
                    value.isTextual()
                            ? time(
                                    OffsetDateTime.parse(value.textValue())
                                            .withOffsetSameInstant(ZoneOffset.UTC)
                                            .toLocalDateTime(),
                                    scale)
                            : null;
                default -> type == null || STRINGS.contains(type) ? string(value, scale) : null;
            };
        } catch (DateTimeException | ArithmeticException | IOException outOfRange) {
            return null;
        }
    }

    /** A zero date, an infinite one and a NaN all arrive as null. */
    boolean meansNull(ValueType scale, RowSchema.@Nullable Column column) {
        return switch (scale) {
            case LOCAL_TIME, INSTANT -> false;
            case NUMBER -> column != null && INTEGERS.contains(column.type());
            case BOOLEAN -> column != null && column.type().equals("boolean");
            default -> column != null && STRINGS.contains(column.type());
        };
    }

    /** Whether it is what Debezium puts in a NOT NULL column that an old row lacks. No such time is ever decoded. */
    static boolean isFiller(String text, ValueType scale) {
        return switch (scale) {
            case NUMBER -> Value.of(0).equals(scale.parse(text));
            case BOOLEAN -> text.equals("false");
            case UUID -> CharMatcher.anyOf("0-").matchesAllOf(text);
            default -> text.isBlank();
        };
    }

    private @Nullable String number(JsonNode value, @Nullable String type, @Nullable Integer scale) throws IOException {
        if (value.isIntegralNumber() && (type == null || INTEGERS.contains(type))) {
            // BIGINT UNSIGNED wraps around.
            boolean wrapped = binlog && value.asDouble() < 0 && (type == null || type.equals("int64"));
            boolean zeroYear = binlog && type == null && value.asDouble() == ZERO_YEAR;
            return wrapped || zeroYear ? null : value.asText();
        }
        if (DECIMAL.equals(type)) {
            return value.isNumber() ? plain(value.decimalValue()) : scale == null ? null : unscaled(value, scale);
        }
        if (value.path("scale").isIntegralNumber()) {
            return unscaled(value.path("value"), value.path("scale").asInt(Integer.MAX_VALUE));
        }
        boolean spelledOut = value.isTextual()
                && value.textValue().length() <= MAX_TEXT
                && (type == null ? NOT_BASE64.matcher(value.textValue()).matches() : type.equals("string"));
        return spelledOut && ValueType.NUMBER.parse(value.textValue()) != null ? value.textValue() : null;
    }

    private static @Nullable String unscaled(JsonNode value, int scale) throws IOException {
        byte[] bytes = value.binaryValue();
        // No longer one fits the scale of numbers, and the placeholder for a missing value is longer.
        return bytes == null || bytes.length == 0 || bytes.length > 24
                ? null
                : plain(new BigDecimal(new BigInteger(bytes), scale));
    }

    private static @Nullable String plain(BigDecimal number) {
        return Math.abs((long) number.scale()) > MAX_TEXT ? null : number.toPlainString();
    }

    /** Connect's own timestamp is left out, since it cuts microseconds off. */
    private static @Nullable LocalDateTime localTime(JsonNode value, String type) {
        if (value.isTextual()) {
            String text = CharMatcher.is('Z').trimTrailingFrom(value.textValue());
            return switch (type) {
                case "io.debezium.time.IsoDate" -> LocalDate.parse(text).atStartOfDay();
                case "io.debezium.time.IsoTimestamp" -> LocalDateTime.parse(text);
                default -> null;
            };
        }
        ChronoUnit unit =
                switch (type) {
                    case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" -> ChronoUnit.DAYS;
                    case "io.debezium.time.Timestamp" -> ChronoUnit.MILLIS;
                    case "io.debezium.time.MicroTimestamp" -> ChronoUnit.MICROS;
                    default -> null;
                };
        return unit != null && value.isIntegralNumber() && value.canConvertToLong()
                ? EPOCH.plus(value.longValue(), unit)
                : null;
    }

    private @Nullable String time(@Nullable LocalDateTime time, ValueType scale) {
        boolean doubtful = time == null
                || time.equals(EPOCH)
                || time.getYear() < FIRST_GREGORIAN_YEAR
                || time.getYear() > LAST_YEAR
                || !time.truncatedTo(ChronoUnit.MICROS).equals(time)
                || (binlog && time.toLocalDate().equals(ADJUSTED_FIRST_DAY));
        return doubtful ? null : scale.format(Times.valueOf(requireNonNull(time)));
    }

    private @Nullable String string(JsonNode value, ValueType scale) {
        String text = value.textValue();
        if (text == null
                || text.length() > MAX_TEXT
                || text.equals(unavailable)
                || (!text.isEmpty() && MASK.matchesAllOf(text))
                || text.indexOf('\uFFFD') >= 0
                // The connector escapes the commas in an ENUM's labels.
                || (binlog && text.contains("\\,"))) {
            return null;
        }
        return scale == ValueType.UUID ? Ascii.toLowerCase(text) : text;
    }
}
