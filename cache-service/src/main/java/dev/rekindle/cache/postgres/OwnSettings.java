package dev.rekindle.cache.postgres;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.access.Caller;
import dev.rekindle.cache.postgres.command.Isolation;
import dev.rekindle.cache.postgres.command.Values;
import dev.rekindle.core.query.Freshness;
import java.time.Duration;
import java.util.Map;

/** The settings that the listener keeps to itself. None reaches the source or the key. */
final class OwnSettings {
    static final String ISOLATION = "transaction_isolation";
    static final String DEFAULT_ISOLATION = "default_transaction_isolation";
    static final String CONSISTENCY = "rekindle.consistency";
    static final String MAX_STALE = "rekindle.max_stale";
    static final String TIMEOUT = "statement_timeout";

    static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("application_name", ""),
            Map.entry("client_encoding", "UTF8"),
            Map.entry("client_min_messages", "notice"),
            Map.entry("standard_conforming_strings", "on"),
            Map.entry("default_transaction_read_only", "on"),
            Map.entry("transaction_read_only", "on"),
            Map.entry("is_superuser", "off"),
            Map.entry("lock_timeout", "0"),
            Map.entry("idle_in_transaction_session_timeout", "0"),
            Map.entry(DEFAULT_ISOLATION, Isolation.READ_COMMITTED.text()),
            Map.entry(ISOLATION, Isolation.READ_COMMITTED.text()),
            Map.entry(TIMEOUT, "0"),
            Map.entry(CONSISTENCY, "bounded"),
            Map.entry(MAX_STALE, "0"));

    private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');

    private OwnSettings() {}

    /** Returns the value as SHOW will give it, or refuses it. Others' values pass as they are. */
    static String checked(String name, String value) {
        return switch (name) {
            case "application_name" -> Ascii.truncate(PRINTABLE.negate().replaceFrom(value, '?'), 63, "");
            case "client_encoding" -> Values.requireUtf8(value);
            case "standard_conforming_strings" -> {
                if (!Values.flag(name, value)) {
                    throw Errors.unsupported("standard_conforming_strings must be on.");
                }
                yield "on";
            }
            case "default_transaction_read_only", "transaction_read_only" -> {
                Values.flag(name, value);
                yield "on";
            }
            case ISOLATION, DEFAULT_ISOLATION -> isolation(value).text();
            case CONSISTENCY -> Ascii.toLowerCase(value);
            default -> {
                boolean reserved =
                        name.startsWith("rekindle.") && !name.equals(Caller.ACT_AS) && !name.equals(MAX_STALE);
                if (reserved || name.equals("is_superuser") || name.equals("session_authorization")) {
                    throw Errors.of("55P02", "parameter \"%s\" cannot be changed".formatted(name));
                }
                yield value;
            }
        };
    }

    static Isolation isolation(String value) {
        return Isolation.named(value).orElseThrow(() -> Values.invalid("There is no such isolation level."));
    }

    static Freshness freshness(String consistency, String maxStale) {
        Duration accepted = Values.duration(MAX_STALE, maxStale, "s");
        return switch (consistency) {
            case "bounded" -> new Freshness(false, accepted);
            case "strict" -> new Freshness(true, accepted);
            case "bypass" -> Freshness.BYPASS;
            default -> throw Values.invalid(CONSISTENCY + " must be bounded, strict or bypass.");
        };
    }
}
