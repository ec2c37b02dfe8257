package dev.rekindle.catalog.kinds;

import com.google.common.base.Strings;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import org.jspecify.annotations.Nullable;

/**
 * An outside source of users: an OIDC issuer or an LDAP directory.
 *
 * @param userPrefix goes before its users' names. No two providers have the same, so no name is open to both
 * @param groupPrefix goes before its groups' names
 */
public record Provider(
        @Nullable String userPrefix,
        @Nullable String groupPrefix,
        @Nullable Oidc oidc,
        @Nullable Ldap ldap) implements Spec {
    public String userName(String own) {
        return Strings.nullToEmpty(userPrefix) + own;
    }

    public String groupName(String own) {
        return Strings.nullToEmpty(groupPrefix) + own;
    }

    @Override
    public void check(String name, Catalog catalog) {
        InvalidFieldException.require((oidc == null) != (ldap == null), "oidc", "Give either oidc or ldap.");
        if (oidc != null) {
            oidc.check();
        }
        if (ldap != null) {
            ldap.check();
        }
        for (Entity<Provider> other : catalog.all(Kinds.PROVIDER)) {
            if (!other.name().equals(name)) {
                Oidc theirs = other.spec().oidc();
                InvalidFieldException.require(
                        oidc == null || theirs == null || !oidc.issuer().equals(theirs.issuer()),
                        "oidc.issuer",
                        other.id() + " has the same issuer.");
                InvalidFieldException.require(
                        !userName("").equals(other.spec().userName("")),
                        "userPrefix",
                        "Give a userPrefix unlike that of %s, or each could sign in the other's users."
                                .formatted(other.id()));
            }
        }
    }
}
