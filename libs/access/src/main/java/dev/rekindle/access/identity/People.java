package dev.rekindle.access.identity;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.unboundid.ldap.sdk.Attribute;
import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPException;
import dev.rekindle.catalog.kinds.Ldap;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads users and their groups from a directory. Filters are built as trees, so a name is only ever a value. */
final class People {
    private static final String ANY_GROUP =
            "(|(objectClass=groupOfNames)(objectClass=groupOfUniqueNames)(objectClass=group)(objectClass=posixGroup))";
    private static final List<String> IDS = List.of("entryUUID", "objectGUID");

    private final Directory directory;
    private final Ldap ldap;
    private final String userAttribute;
    private final String groupAttribute;
    private final String memberAttribute;

    /** By member: the groups that list it. */
    private final Map<String, List<Entry>> parents = new HashMap<>();

    private boolean allParentsKnown;

    /** With the directory's own spelling of each name. {@code groups} includes those reached through others. */
    record Person(String dn, String id, String name, Set<String> groups, Map<String, List<String>> attributes) {}

    record Listing(List<Person> people, Set<String> groups) {}

    People(Directory directory, Ldap ldap) {
        this.directory = directory;
        this.ldap = ldap;
        this.userAttribute = requireNonNullElse(ldap.users().nameAttribute(), "uid");
        this.groupAttribute =
                ldap.groups() == null ? "cn" : requireNonNullElse(ldap.groups().nameAttribute(), "cn");
        this.memberAttribute = requireNonNullElse(ldap.memberAttribute(), "member");
    }

    /** Empty unless the directory matches the name to exactly one entry, which has no other name. */
    Optional<Person> find(String name) throws LDAPException {
        List<Entry> found = users(Filter.createEqualityFilter(userAttribute, name));
        return found.size() == 1 && hasOneName(found.get(0)) ? Optional.of(person(found.get(0))) : Optional.empty();
    }

    /** Everyone whom {@link #find} would find. */
    Listing all() throws LDAPException {
        Set<String> groupNames = new TreeSet<>();
        List<Entry> groups = groups(Filter.createPresenceFilter(groupAttribute), groupAttribute, memberAttribute);
        groups.forEach(group -> groupNames.addAll(values(group, groupAttribute)));
        learnMembers(groups);
        List<Entry> users = users(Filter.createPresenceFilter(userAttribute));
        Map<String, Long> uses = users.stream()
                .flatMap(user -> values(user, userAttribute).stream())
                .collect(Collectors.groupingBy(People::folded, Collectors.counting()));
        List<Person> people = new ArrayList<>();
        for (Entry user : users) {
            if (hasOneName(user) && uses.getOrDefault(folded(user.getAttributeValue(userAttribute)), 0L) == 1) {
                people.add(person(user));
            }
        }
        return new Listing(people, groupNames);
    }

    /** The same for the spellings that directories commonly take as one name. */
    static String folded(String name) {
        return CharMatcher.whitespace()
                .trimAndCollapseFrom(Normalizer.normalize(name, Normalizer.Form.NFKC), ' ')
                .toLowerCase(Locale.ROOT);
    }

    /** Someone with two names could use the one that no deny grant mentions. */
    private boolean hasOneName(Entry user) {
        return values(user, userAttribute).size() == 1;
    }

    private Person person(Entry user) throws LDAPException {
        String name = user.getAttributeValue(userAttribute);
        Map<String, List<String>> attributes = new TreeMap<>();
        ldap.attributes().forEach((ours, theirs) -> attributes.put(ours, values(user, theirs)));
        attributes.values().removeIf(List::isEmpty);
        Set<String> groups = new TreeSet<>();
        Set<DN> seen = new HashSet<>();
        Deque<Entry> pending = new ArrayDeque<>(parentsOf(listsNames() ? name : dnOf(user)));
        while (!pending.isEmpty()) {
            Entry group = pending.remove();
            if (seen.add(group.getParsedDN())) {
                groups.addAll(values(group, groupAttribute));
                pending.addAll(listsNames() ? List.of() : parentsOf(dnOf(group)));
            }
        }
        return new Person(user.getDN(), idOf(user), name, groups, attributes);
    }

    private List<Entry> parentsOf(String member) throws LDAPException {
        List<Entry> known = parents.get(member);
        if (known == null) {
            known = allParentsKnown
                    ? List.of()
                    : groups(Filter.createEqualityFilter(memberAttribute, member), groupAttribute);
            parents.put(member, known);
        }
        return known;
    }

    /**
     * Saves a search for each user, unless the lists cannot be relied on. Active Directory gives only a range of a long
     * one, under a name with an option.
     */
    private void learnMembers(List<Entry> groups) throws LDAPException {
        for (Entry group : groups) {
            if (group.getAttributes().stream().anyMatch(Attribute::hasOptions)) {
                parents.clear();
                return;
            }
            for (String member : values(group, memberAttribute)) {
                parents.computeIfAbsent(listsNames() ? member : DN.normalize(member), unused -> new ArrayList<>())
                        .add(group);
            }
        }
        allParentsKnown = true;
    }

    /** POSIX groups list user names where the others list distinguished names. */
    private boolean listsNames() {
        return memberAttribute.equalsIgnoreCase("memberUid");
    }

    private String dnOf(Entry entry) throws LDAPException {
        return allParentsKnown ? entry.getParsedDN().toNormalizedString() : entry.getDN();
    }

    private List<Entry> users(Filter which) throws LDAPException {
        Set<String> wanted = new HashSet<>(IDS);
        wanted.add(userAttribute);
        wanted.addAll(ldap.attributes().values());
        return search(ldap.users(), "(objectClass=person)", which, wanted);
    }

    private List<Entry> groups(Filter which, String... wanted) throws LDAPException {
        return ldap.groups() == null ? List.of() : search(ldap.groups(), ANY_GROUP, which, List.of(wanted));
    }

    private List<Entry> search(Ldap.Search search, String usualFilter, Filter which, Collection<String> wanted)
            throws LDAPException {
        Filter kind = Filter.create(requireNonNullElse(search.filter(), usualFilter));
        return directory.search(search.base(), Filter.createANDFilter(kind, which), wanted);
    }

    private static String idOf(Entry user) throws LDAPException {
        if (user.hasAttribute("objectGUID")) {
            return HexFormat.of().formatHex(user.getAttributeValueBytes("objectGUID"));
        }
        return user.hasAttribute("entryUUID")
                ? user.getAttributeValue("entryUUID")
                : user.getParsedDN().toNormalizedString();
    }

    /** Sorted, since a server may give them in any order. */
    private static List<String> values(Entry entry, String attribute) {
        String[] values = entry.getAttributeValues(attribute);
        return values == null ? List.of() : Stream.of(values).sorted().toList();
    }
}
