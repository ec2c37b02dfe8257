package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.InvalidFieldException;
import java.util.List;
import java.util.Set;

/** Users and groups by name. They need not be stored: an identity provider may be the only one that knows them. */
public record Subjects(List<String> users, List<String> groups) {
    /** {@code memberships} holds every group that the user is in, however indirectly. */
    public boolean include(String user, Set<String> memberships) {
        return users.contains(user) || groups.stream().anyMatch(memberships::contains);
    }

    void requireSomeone(String field) {
        InvalidFieldException.require(
                !users.isEmpty() || !groups.isEmpty(),
                field,
                "Name at least one user or group. Everyone is in the group \"everyone\".");
    }
}
