package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Checks;
import dev.rekindle.catalog.InvalidFieldException;
import java.util.List;
import java.util.Set;

/** Users and groups by name. They need not be stored: an identity provider may be the only one that knows them. */
public record Subjects(List<String> users, List<String> groups) {
    /** {@code memberships} holds every group that the user is in, however indirectly. */
    public boolean include(String user, Set<String> memberships) {
        return users.contains(user) || groups.stream().anyMatch(memberships::contains);
    }

    /** A name that nobody can have would leave a denial or a mask applying to nobody. */
    static void requireNames(String field, List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            String fault = Checks.ofName(Kinds.GROUP, names.get(i)).orElse(null);
            if (fault != null) {
                throw new InvalidFieldException(field + "[" + i + "]", fault);
            }
        }
    }

    void check(String field) {
        requireNames(field + ".users", users);
        requireNames(field + ".groups", groups);
    }

    void requireSomeone(String field) {
        check(field);
        InvalidFieldException.require(
                !users.isEmpty() || !groups.isEmpty(),
                field,
                "Name at least one user or group. Everyone is in the group \"everyone\".");
    }
}
