package dev.rekindle.access;

import com.google.common.base.Ascii;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.sql.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Decides which settings someone who is not an administrator may give. */
final class SessionSettings {
    /** Drivers set these, so they are accepted, and screening refuses the tables whose rules they could change. */
    private static final Set<String> TIMES = Words.of("timezone datestyle intervalstyle lc_time");
    /** They change how other values are read and written, so they are harmless unless a rule could depend on that. */
    private static final Set<String> FORMATS = Words.of(
            "extra_float_digits bytea_output lc_monetary lc_numeric xmlbinary xmloption default_text_search_config");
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

    /** The caller's rules, with any setting of time that it has chosen and no mapping vouches for. */
    static Restrictions restrictions(
            Map<String, String> given, SourceMappings.Mapped mapped, SourceRules.Entitlement entitlement) {
        for (Map.Entry<String, String> setting : given.entrySet()) {
            String name = setting.getKey();
            if (entitlement.evaluates()
                    && TIMES.contains(name)
                    && !mapped.fixed().containsKey(name)
                    && !mapped.settable().contains(name)
                    && !isDefault(name, setting.getValue())) {
                return entitlement.restrictions().withTimeSetting(name);
            }
        }
        return entitlement.restrictions();
    }

    private static void check(
            String name, String value, SourceMappings.Mapped mapped, SourceRules.Entitlement entitlement) {
        String fixed = mapped.fixed().get(name);
        if (fixed != null) {
            require(fixed.equals(value), name, "your mapping fixes it");
        } else if (name.equals(SourceMappings.ROLE)) {
            require(mapped.roles().contains(value), name, "no mapping lists that role in maySet");
        } else if (!name.equals("application_name")
                && !TIMES.contains(name)
                && !mapped.settable().contains(name)) {
            require(FORMATS.contains(name), name, "no mapping lists it in maySet");
            require(
                    !entitlement.evaluates() || isDefault(name, value),
                    name,
                    "it could change what your rules show, and no mapping lists it in maySet");
        }
    }

    private static boolean isDefault(String name, String value) {
        return DEFAULTS.getOrDefault(name, Set.of()).contains(Ascii.toLowerCase(value));
    }

    private static void require(boolean allowed, String name, String reason) {
        if (!allowed) {
            throw Caller.denied("You may not set \"%s\": %s.".formatted(Ascii.truncate(name, 80, "..."), reason));
        }
    }
}
