package dev.rekindle.catalog.document;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableMap;
import dev.rekindle.catalog.ByteSize;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.SecretRef;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.core.Labels;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types that documents spell as one piece of text. */
public final class Scalars {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,12}) ?(ms|s|m|h|d)");
    private static final Duration MAX_DURATION = Duration.ofDays(36_500);
    private static final Map<String, ChronoUnit> UNITS = ImmutableMap.of(
            "d", ChronoUnit.DAYS,
            "h", ChronoUnit.HOURS,
            "m", ChronoUnit.MINUTES,
            "s", ChronoUnit.SECONDS,
            "ms", ChronoUnit.MILLIS);

    private static final Scalar FLAG = new Scalar("true or false", Scalars::flag);
    private static final Scalar INTEGER = new Scalar("a whole number", Integer::valueOf);
    private static final Scalar LONG = new Scalar("a whole number", Long::valueOf);
    private static final Scalar DOUBLE = new Scalar("a number", Scalars::finite);
    private static final Map<Class<?>, Scalar> KNOWN = ImmutableMap.<Class<?>, Scalar>builder()
            .put(String.class, new Scalar("text, without NUL or half a surrogate pair", Scalars::text))
            .put(boolean.class, FLAG)
            .put(Boolean.class, FLAG)
            .put(int.class, INTEGER)
            .put(Integer.class, INTEGER)
            .put(long.class, LONG)
            .put(Long.class, LONG)
            .put(double.class, DOUBLE)
            .put(Double.class, DOUBLE)
            .put(URI.class, new Scalar("a URL", URI::create))
            .put(Duration.class, new Scalar("a duration such as 30s, 15m or 90d", Scalars::duration))
            .put(Instant.class, new Scalar("a time such as 2030-01-31T12:00:00Z", Instant::parse))
            .put(ByteSize.class, new Scalar("a size such as 500M or 20G", ByteSize::parse))
            .put(EntityId.class, new Scalar("a kind and a name, such as Folder/sales", Scalars::entity))
            .put(SecretRef.class, new Scalar("a reference to a secret: env:NAME or file:/path", SecretRef::new))
            .buildOrThrow();

    /** The parser throws for text that is not what is expected. */
    record Scalar(String expected, Function<String, Object> parser) {}

    private Scalars() {}

    static @Nullable Scalar of(Class<?> type) {
        if (!type.isEnum()) {
            return KNOWN.get(type);
        }
        Map<String, Object> constants = new LinkedHashMap<>();
        for (Object constant : type.getEnumConstants()) {
            constants.put(Labels.of((Enum<?>) constant), constant);
        }
        return new Scalar(
                "one of " + String.join(", ", constants.keySet()),
                text -> Optional.ofNullable(constants.get(Ascii.toLowerCase(text)))
                        .orElseThrow(IllegalArgumentException::new));
    }

    static boolean includes(Object value) {
        return value instanceof Enum<?> || KNOWN.containsKey(value.getClass());
    }

    static Object spelling(Object value) {
        if (value instanceof Enum<?> constant) {
            return Labels.of(constant);
        }
        if (value instanceof SecretRef secret) {
            return secret.reference();
        }
        if (value instanceof Duration duration) {
            return spelling(duration.toMillis());
        }
        return value instanceof Number || value instanceof Boolean ? value : value.toString();
    }

    private static String spelling(long millis) {
        for (var unit : UNITS.entrySet()) {
            long size = unit.getValue().getDuration().toMillis();
            if (millis != 0 && millis % size == 0) {
                return millis / size + unit.getKey();
            }
        }
        return "0s";
    }

    private static String text(String text) {
        Preconditions.checkArgument(
                text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE));
        return text;
    }

    private static Boolean flag(String text) {
        Preconditions.checkArgument(Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false"));
        return Boolean.valueOf(text);
    }

    private static Double finite(String text) {
        double number = Double.parseDouble(text);
        Preconditions.checkArgument(Double.isFinite(number));
        return number;
    }

    /** Reads {@code 30s} or {@code 90d}, and throws {@link IllegalArgumentException} for any other form. */
    public static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text);
        Preconditions.checkArgument(parts.matches());
        Duration duration = Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))));
        Preconditions.checkArgument(duration.compareTo(MAX_DURATION) <= 0);
        return duration;
    }

    private static EntityId entity(String text) {
        int slash = text.indexOf('/');
        Preconditions.checkArgument(slash > 0);
        return Kinds.named(text.substring(0, slash))
                .orElseThrow(IllegalArgumentException::new)
                .id(text(text.substring(slash + 1)));
    }
}
