package dev.rekindle.catalog.kinds;

import com.unboundid.ldap.sdk.Attribute;
import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPURL;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.SecretRef;
import dev.rekindle.core.Hosts;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A directory of users and groups.
 *
 * @param caFile the authorities to trust instead of the JVM's, in PEM
 * @param bindDn the account that searches; with none, searches are anonymous
 * @param attributes the LDAP attribute that gives each of a user's attributes
 * @param ignoreReferrals take a search as whole even though it points to other servers
 * @param rememberFor how long a password that the directory accepted is accepted without asking again
 */
public record Ldap(
        String url,
        boolean startTls,
        @Nullable String caFile,
        @Nullable String bindDn,
        @Nullable SecretRef bindPassword,
        Search users,
        @Nullable Search groups,
        @Nullable String memberAttribute,
        Map<String, String> attributes,
        boolean ignoreReferrals,
        @Nullable Duration syncEvery,
        @Nullable Duration rememberFor) {
    private static final Duration MAX_REMEMBERED = Duration.ofHours(1);

    /** The entries under {@code base} that match {@code filter}, each known by its {@code nameAttribute}. */
    public record Search(
            String base, @Nullable String filter, @Nullable String nameAttribute) {
        private void check(String field) {
            InvalidFieldException.require(DN.isValidDN(base), field + ".base", "It is not a distinguished name.");
            checkAttribute(field + ".nameAttribute", nameAttribute);
            try {
                if (filter != null) {
                    Filter.create(filter);
                }
            } catch (LDAPException e) {
                throw new InvalidFieldException(field + ".filter", String.valueOf(e.getMessage()));
            }
        }
    }

    void check() {
        checkUrl();
        InvalidFieldException.require(
                (bindDn == null) == (bindPassword == null), "ldap.bindPassword", "Give it with bindDn, or neither.");
        users.check("ldap.users");
        if (groups != null) {
            groups.check("ldap.groups");
        }
        checkAttribute("ldap.memberAttribute", memberAttribute);
        attributes.forEach((name, attribute) -> checkAttribute("ldap.attributes." + name, attribute));
        InvalidFieldException.require(
                syncEvery == null || syncEvery.toSeconds() >= 1, "ldap.syncEvery", "It must be at least 1s.");
        InvalidFieldException.require(
                rememberFor == null || (!rememberFor.isNegative() && rememberFor.compareTo(MAX_REMEMBERED) <= 0),
                "ldap.rememberFor",
                "It must be from 0s to 1h.");
    }

    private void checkUrl() {
        LDAPURL parsed;
        try {
            parsed = new LDAPURL(url);
        } catch (LDAPException e) {
            throw new InvalidFieldException("ldap.url", "It must be ldaps://host:port or ldap://host:port.");
        }
        boolean ldaps = parsed.getScheme().equals("ldaps");
        InvalidFieldException.require(
                parsed.hostProvided()
                        && !parsed.baseDNProvided()
                        && (ldaps || parsed.getScheme().equals("ldap")),
                "ldap.url",
                "It must be ldaps://host:port or ldap://host:port.");
        InvalidFieldException.require(!(ldaps && startTls), "ldap.startTls", "It is for ldap:// URLs.");
        InvalidFieldException.require(
                ldaps || startTls || Hosts.isLoopback(parsed.getHost()),
                "ldap.url",
                "Passwords would cross the network in clear. Use ldaps://, or set startTls.");
    }

    private static void checkAttribute(String field, @Nullable String attribute) {
        InvalidFieldException.require(
                attribute == null || Attribute.nameIsValid(attribute), field, "It is not the name of an attribute.");
    }
}
