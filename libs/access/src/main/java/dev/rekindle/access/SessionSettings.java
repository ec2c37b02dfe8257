package dev.rekindle.access;

import com.google.common.base.Ascii;
import dev.rekindle.sql.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Decides which settings someone who is not an administrator may give. */
final class SessionSettings {
    /** They change how values are read and written, so they are harmless unless a rule could depend on that. */
    private static final Set<String> FORMATS = Words.of("""
            timezone datestyle intervalstyle extra_float_digits bytea_output lc_numeric lc_time xmlbinary xmloption
            default_text_search_config""");
    /** PostgreSQL's own defaults, which drivers send unasked. */
    private static final Map<String, Set<String>> DEFAULTS = Map.of(
            "datestyle", Set.of("iso"),
            "intervalstyle", Set.of("postgres"),
            "bytea_output", Set.of("hex"),
            "extra_float_digits", Set.of("1", "2", "3"));

    private SessionSettings() {}

    /** Returns the given settings with the mapped ones added, or refuses them. */
    static Map<String, String> merge(
            Map<String, String> given, SourceMappings.Mapped mapped, SourceRules.Entitlement entitlement) {
        given.forEach((name, value) -> check(name, value, mapped, entitlement));
        if (mapped.fixed().isEmpty()) {
            return given;
        }
        Map<String, String> all = new HashMap<>(given);
        all.putAll(mapped.fixed());
        return all;
    }

    private static void check(
            String name, String value, SourceMappings.Mapped mapped, SourceRules.Entitlement entitlement) {
        String fixed = mapped.fixed().get(name);
        if (fixed != null) {
            require(fixed.equals(value), name, "your mapping fixes it");
        } else if (name.equals(SourceMappings.ROLE)) {
            require(mapped.roles().contains(value), name, "no mapping lists that role in maySet");
        } else if (!name.equals("application_name") && !mapped.settable().contains(name)) {
            // Even a plain number changes its worth with the currency's decimal places.
            boolean money = name.equals("lc_monetary");
            require(money || FORMATS.contains(name), name, "no mapping lists it in maySet");
            require(
                    (money ? entitlement.restrictions().tables().isEmpty() : entitlement.settingProof())
                            || DEFAULTS.getOrDefault(name, Set.of()).contains(Ascii.toLowerCase(value)),
                    name,
                    "it could change what your rules show, and no mapping lists it in maySet");
        }
    }

    private static void require(boolean allowed, String name, String reason) {
        if (!allowed) {
            throw Caller.denied("You may not set \"%s\": %s.".formatted(Ascii.truncate(name, 80, "..."), reason));
        }
    }
}
