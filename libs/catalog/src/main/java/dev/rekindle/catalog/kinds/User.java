package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A person or a service.
 *
 * @param attributes what rules and mappings may refer to
 * @param provider the only one that may sign them in; with none, they have only API tokens
 * @param directory what their LDAP provider last said of them, which is all that a sync writes
 * @param actAs whose identity they may assume
 */
public record User(
        boolean administrator,
        boolean disabled,
        List<String> groups,
        Map<String, List<String>> attributes,
        @Nullable String provider,
        @Nullable DirectoryEntry directory,
        @Nullable Subjects actAs)
        implements Spec {
    /** A local user. */
    public User(boolean administrator, boolean disabled, List<String> groups, Map<String, List<String>> attributes) {
        this(administrator, disabled, groups, attributes, null, null, null);
    }

    public User withDirectory(@Nullable DirectoryEntry entry) {
        return new User(administrator, disabled, groups, attributes, provider, entry, actAs);
    }

    /** Without their entry they would be shut out until the next sync, and an old one could let a leaver back in. */
    @Override
    public Spec keeping(Spec stored) {
        return withDirectory(
                stored instanceof User old && Objects.equals(old.provider, provider) ? old.directory : null);
    }

    @Override
    public void check(String name, Catalog catalog) {
        InvalidFieldException.require(
                !name.equalsIgnoreCase("admin"), "name", "The name \"admin\" is reserved for the configured token.");
        Subjects.requireNames("groups", groups);
        if (actAs != null) {
            actAs.check("actAs");
        }
    }

    /**
     * A user as a directory has them.
     *
     * @param id tells them from a later user of the same name
     * @param groups includes those that they are in through other groups
     */
    public record DirectoryEntry(String id, List<String> groups, Map<String, List<String>> attributes) {}
}
