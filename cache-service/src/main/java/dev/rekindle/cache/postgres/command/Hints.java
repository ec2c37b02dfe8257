package dev.rekindle.cache.postgres.command;

import com.google.common.base.Ascii;
import dev.rekindle.core.query.Freshness;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The freshness that a comment asks for: {@code rekindle: strict}, {@code bypass} or {@code max-stale=60}. */
final class Hints {
    private static final String PREFIX = "rekindle:";
    private static final String MAX_STALE = "max-stale";

    private Hints() {}

    /** The last one stands. */
    static @Nullable Freshness in(List<String> comments) {
        Freshness asked = null;
        for (String comment : comments) {
            if (comment.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
                asked = read(
                        Ascii.toLowerCase(comment.substring(PREFIX.length()).strip()));
            }
        }
        return asked;
    }

    private static Freshness read(String hint) {
        if (hint.startsWith(MAX_STALE + "=")) {
            return new Freshness(false, Values.duration(MAX_STALE, hint.substring(MAX_STALE.length() + 1), "s"));
        }
        return switch (hint) {
            case "bounded" -> Freshness.BOUNDED;
            case "strict" -> Freshness.STRICT;
            case "bypass" -> Freshness.BYPASS;
            case MAX_STALE -> new Freshness(false, Duration.ofSeconds(Long.MAX_VALUE));
            default ->
                throw Values.invalid("A \"rekindle:\" comment takes one of bounded, strict, bypass and max-stale=60s.");
        };
    }
}
