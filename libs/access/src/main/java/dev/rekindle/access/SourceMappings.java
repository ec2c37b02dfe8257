package dev.rekindle.access;

import com.google.common.base.Ascii;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Mapping;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.ArrayText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One source's mappings. */
final class SourceMappings {
    static final Index<Map<String, SourceMappings>> INDEX = new Index<>(SourceMappings::bySource, Kinds.MAPPING);
    static final SourceMappings NONE = new SourceMappings();
    static final String ROLE = "role";

    /** A colon that stands for itself, an array of every value, or one value. */
    private static final Pattern PLACEHOLDER = Pattern.compile("::|\\{:([A-Za-z_]\\w*)}|:([A-Za-z_]\\w*)");

    private static final Pattern BARE_NAME = Pattern.compile("\\w+");

    private final BySubject<Mapping> mappings = new BySubject<>();
    private boolean roleRequired;

    /**
     * What the mappings come to for one caller.
     *
     * @param fixed settings that it cannot change, with the role among them
     * @param refusal why it cannot use the source at all
     */
    record Mapped(
            Map<String, String> fixed,
            Set<String> roles,
            Set<String> settable,
            boolean roleRequired,
            @Nullable String refusal) {
        static final Mapped NOTHING = new Mapped(Map.of(), Set.of(), Set.of(), false, null);
    }

    private SourceMappings() {}

    private static Map<String, SourceMappings> bySource(Catalog catalog) {
        Map<String, SourceMappings> bySource = new HashMap<>();
        for (Entity<Mapping> entity : catalog.all(Kinds.MAPPING)) {
            Mapping mapping = entity.spec();
            SourceMappings source = bySource.computeIfAbsent(mapping.source(), name -> new SourceMappings());
            source.mappings.add(mapping.to(), mapping);
            source.roleRequired |=
                    mapping.role() != null || !mapping.choices().roles().isEmpty();
        }
        return bySource;
    }

    Mapped mappingOf(Identity who) {
        Set<Mapping> addressed = mappings.addressedTo(who);
        if (addressed.isEmpty() && !roleRequired) {
            return Mapped.NOTHING;
        }
        Map<String, String> fixed = new HashMap<>();
        Set<String> roles = new HashSet<>();
        Set<String> settable = new HashSet<>();
        try {
            for (Mapping mapping : addressed) {
                if (mapping.role() != null) {
                    fix(fixed, ROLE, mapping.role(), who);
                }
                mapping.settings().forEach((name, value) -> fix(fixed, Ascii.toLowerCase(name), value, who));
                roles.addAll(mapping.choices().roles());
                mapping.choices().settings().forEach(name -> settable.add(Ascii.toLowerCase(name)));
            }
            String role = fixed.get(ROLE);
            if (role == null ? roleRequired && roles.isEmpty() : !Mapping.isRole(role)) {
                throw Caller.denied("No mapping gives you a role on this source.");
            }
        } catch (RekindleException refused) {
            return new Mapped(Map.of(), Set.of(), Set.of(), roleRequired, refused.getMessage());
        }
        return new Mapped(Map.copyOf(fixed), Set.copyOf(roles), Set.copyOf(settable), roleRequired, null);
    }

    private static void fix(Map<String, String> fixed, String setting, String template, Identity who) {
        String value = PLACEHOLDER
                .matcher(template)
                .replaceAll(match -> Matcher.quoteReplacement(expand(match, setting, who)));
        if (!fixed.computeIfAbsent(setting, name -> value).equals(value)) {
            throw Caller.denied("Your mappings on this source disagree about " + setting + ".");
        }
    }

    private static String expand(MatchResult match, String setting, Identity who) {
        if (match.group().equals("::")) {
            return ":";
        }
        boolean array = match.group(1) != null;
        String name = match.group(array ? 1 : 2);
        SortedSet<String> values = who.valuesOf(name);
        if (values.isEmpty() || (!array && values.size() > 1)) {
            throw Caller.denied("Your mapping on this source needs %s of the attribute \"%s\"."
                    .formatted(array ? "a value" : "exactly one value", name));
        }
        String value = array ? ArrayText.of(values) : values.first();
        if (setting.equals("search_path") && !BARE_NAME.matcher(value).matches()) {
            throw Caller.denied("Your attribute \"" + name + "\" is not the plain name of one schema.");
        }
        return value;
    }
}
