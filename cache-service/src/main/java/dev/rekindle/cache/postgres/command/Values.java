package dev.rekindle.cache.postgres.command;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sql.Words;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the values of settings and options as PostgreSQL does. */
public final class Values {
    private static final Pattern DURATION = Pattern.compile("\\s*(\\d{1,10})\\s*(ms|s|min|m|h|d)?\\s*");
    private static final Set<String> TRUE = Words.of("t true on yes y 1");
    private static final Set<String> FALSE = Words.of("f false off no n 0");

    private Values() {}

    public static RekindleException invalid(String message) {
        return new RekindleException(ErrorCode.INVALID_REQUEST, "22023", message, null);
    }

    public static boolean flag(String name, String value) {
        String word = Ascii.toLowerCase(value.strip());
        if (!TRUE.contains(word) && !FALSE.contains(word)) {
            throw invalid(name + " requires a Boolean value");
        }
        return TRUE.contains(word);
    }

    /** A bare number is in {@code unit}. */
    public static Duration duration(String name, String value, String unit) {
        var parts = DURATION.matcher(value);
        if (!parts.matches()) {
            throw invalid(name + " takes a whole number with one of the units ms, s, min, h and d.");
        }
        long amount = Long.parseLong(parts.group(1));
        return switch (Objects.requireNonNullElse(parts.group(2), unit)) {
            case "ms" -> Duration.ofMillis(amount);
            case "s" -> Duration.ofSeconds(amount);
            case "h" -> Duration.ofHours(amount);
            case "d" -> Duration.ofDays(amount);
            default -> Duration.ofMinutes(amount);
        };
    }

    /** Returns the encoding's proper name. SQL_ASCII asks for no conversion, so it gets UTF-8 too. */
    public static String requireUtf8(String encoding) {
        return switch (Ascii.toLowerCase(
                CharMatcher.forPredicate(Character::isLetterOrDigit).retainFrom(encoding))) {
            case "utf8", "unicode" -> "UTF8";
            case "sqlascii" -> "SQL_ASCII";
            default -> throw Tokens.unsupported("Rekindle speaks only UTF8. Set the client's encoding to that.");
        };
    }
}
