package dev.rekindle.catalog.kinds;

import static dev.rekindle.core.value.ValueType.BOOLEAN;
import static dev.rekindle.core.value.ValueType.TEXT;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types of parameters. Each takes only spellings that mean the same under every setting of a session. */
public enum ParameterType {
    TEXT(25, 1009, "text"),
    BOOLEAN(16, 1000, "true or false"),
    INTEGER(23, 1007, "a whole number of 32 bits"),
    BIGINT(20, 1016, "a whole number of 64 bits"),
    NUMERIC(1700, 1231, "a number"),
    DATE(1082, 1182, "a date such as 2026-01-31"),
    TIME(1083, 1183, "a time such as 13:45:00"),
    TIMESTAMP(1114, 1115, "a date and time such as 2026-01-31T13:45:00"),
    TIMESTAMPTZ(1184, 1185, "a date and time with an offset, such as 2026-01-31T13:45:00Z"),
    INTERVAL(1186, 1187, "an ISO 8601 period such as P1M or PT12H"),
    UUID(2950, 2951, "a UUID");

    private static final int MAX_LENGTH = 1000;
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern PERIOD =
            Pattern.compile("P(?=.)(-?\\d+Y)?(-?\\d+M)?(-?\\d+W)?(-?\\d+D)?(T(?=.)(-?\\d+H)?(-?\\d+M)?(-?[\\d.]+S)?)?");

    final int oid;
    final int arrayOid;
    final String description;

    ParameterType(int oid, int arrayOid, String description) {
        this.oid = oid;
        this.arrayOid = arrayOid;
        this.description = description;
    }

    /** One spelling for each value, so that callers share results. Empty if the text is not of this type. */
    Optional<String> standardise(String text) {
        try {
            return this != TEXT && text.length() > MAX_LENGTH ? Optional.empty() : Optional.ofNullable(parse(text));
        } catch (NumberFormatException | DateTimeException e) {
            return Optional.empty();
        }
    }

    private @Nullable String parse(String text) {
        return switch (this) {
            case TEXT -> text;
            case BOOLEAN -> text.equals("true") || text.equals("false") ? text : null;
            case INTEGER -> Integer.valueOf(text).toString();
            case BIGINT -> Long.valueOf(text).toString();
            case NUMERIC -> new BigDecimal(text).toString();
            case DATE -> LocalDate.parse(text).toString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.parse(text));
            case TIMESTAMP -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(LocalDateTime.parse(text.replace(' ', 'T')));
            case TIMESTAMPTZ ->
                OffsetDateTime.parse(text.replace(' ', 'T')).toInstant().toString();
            case INTERVAL -> PERIOD.matcher(text).matches() ? text : null;
            case UUID -> UUID_FORM.matcher(text).matches() ? Ascii.toLowerCase(text) : null;
        };
    }
}
