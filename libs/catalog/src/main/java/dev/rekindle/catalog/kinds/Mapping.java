package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sql.SettingNames;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The role and settings under which some callers' queries run at a source, so that its own grants and policies decide.
 *
 * @param role with placeholders
 * @param settings with placeholders in the values
 * @param maySet what they may choose for themselves
 */
public record Mapping(
        String source,
        Subjects to,
        @Nullable String role,
        Map<String, String> settings,
        @Nullable Choices maySet) implements Spec {
    /** The roles that a caller may choose among, and the settings to which it may give any value. */
    public record Choices(List<String> roles, List<String> settings) {}

    public Choices choices() {
        return maySet == null ? new Choices(List.of(), List.of()) : maySet;
    }

    @Override
    public List<Reference> references() {
        return List.of(new Reference("source", Kinds.SOURCE.id(source)));
    }

    @Override
    public void check(String name, Catalog catalog) {
        to.requireSomeone("to");
        require(role != null || !settings.isEmpty() || maySet != null, "role", "Give a role, settings or maySet.");
        require(role == null || isRole(role), "role", "That is not the name of a role.");
        require(choices().roles().stream().allMatch(Mapping::isRole), "maySet.roles", "That is not a role's name.");
        require(
                role == null || choices().roles().isEmpty(),
                "maySet.roles",
                "A mapped role cannot be changed, so give either role or maySet.roles.");
        Set<String> seen = new HashSet<>();
        settings.keySet().forEach(setting -> checkSetting("settings." + setting, setting, seen));
        choices().settings().forEach(setting -> checkSetting("maySet.settings", setting, seen));
    }

    /** PostgreSQL takes "none" for the login's own role, and cuts a long name short to what may be another's. */
    public static boolean isRole(String name) {
        return !name.isEmpty() && !name.equals("none") && name.getBytes(UTF_8).length <= 63;
    }

    private static void checkSetting(String field, String setting, Set<String> seen) {
        String name = Ascii.toLowerCase(setting);
        require(!name.equals("role"), field, "Give roles in role or maySet.roles.");
        require(!name.startsWith("rekindle."), field, "Settings that begin with \"rekindle.\" are Rekindle's own.");
        try {
            SettingNames.require(name);
        } catch (RekindleException e) {
            throw new InvalidFieldException(field, e.getMessage());
        }
        require(seen.add(name), field, setting + " is named twice. A mapped setting cannot also be set.");
    }
}
