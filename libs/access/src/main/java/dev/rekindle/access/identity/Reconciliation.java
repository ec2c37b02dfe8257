package dev.rekindle.access.identity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Checks;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.kinds.Group;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Provider;
import dev.rekindle.catalog.kinds.User;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The least change that makes a catalog agree with a directory. Of a user it writes only {@link User#directory}, and
 * only if the user is this provider's. A group it creates if there is none, and removes only if it made it.
 */
final class Reconciliation {
    /** By provider and folded name, so that a change of spelling in the directory makes no new user. */
    private static final Index<Map<List<String>, String>> USER_SPELLINGS = new Index<>(
            catalog -> spellings(
                    catalog.all(Kinds.USER).stream().filter(user -> user.spec().provider() != null),
                    user -> List.of(requireNonNull(user.spec().provider()), People.folded(user.name()))),
            Kinds.USER);

    private static final Index<Map<String, String>> GROUP_SPELLINGS = new Index<>(
            catalog -> spellings(catalog.all(Kinds.GROUP).stream(), group -> People.folded(group.name())), Kinds.GROUP);

    private final Catalog catalog;
    private final Entity<Provider> provider;
    private final Map<EntityId, Entity<?>> puts = new LinkedHashMap<>();
    private final List<EntityId> deletes = new ArrayList<>();

    /** Their tokens go, or they would serve whoever has the name next. */
    private final Set<String> departed = new HashSet<>();

    private Reconciliation(Catalog catalog, Entity<Provider> provider) {
        Providers.Version.of(provider).require(catalog);
        this.catalog = catalog;
        this.provider = provider;
    }

    static Change ofOne(Catalog catalog, Entity<Provider> provider, People.Person person) {
        Reconciliation work = new Reconciliation(catalog, provider);
        nameOf(catalog, provider, person).ifPresent(name -> work.update(name, person));
        return work.change();
    }

    /** What has been written since the revision {@code readAfter} may be newer than the listing, and is left alone. */
    static Change ofAll(Catalog catalog, Entity<Provider> provider, People.Listing listing, long readAfter) {
        Reconciliation work = new Reconciliation(catalog, provider);
        Set<EntityId> present = new HashSet<>();
        listing.groups().forEach(group -> present.add(Kinds.GROUP.id(work.group(group))));
        for (People.Person person : listing.people()) {
            nameOf(catalog, provider, person).ifPresent(name -> {
                present.add(Kinds.USER.id(name));
                if (catalog.find(Kinds.USER, name).map(Entity::version).orElse(0L) <= readAfter) {
                    work.update(name, person);
                }
            });
        }
        work.removeAbsent(entity -> entity.version() <= readAfter && !present.contains(entity.id()));
        return work.change();
    }

    /** Empty if the name is not this provider's to use, or the entry cannot be stored. */
    static Optional<String> nameOf(Catalog catalog, Entity<Provider> provider, People.Person person) {
        String spelt = provider.spec().userName(person.name());
        String name = catalog.get(USER_SPELLINGS).getOrDefault(List.of(provider.name(), People.folded(spelt)), spelt);
        // One entry that cannot be stored must not fail every sync, or nobody who left would lose access.
        boolean storable = Checks.ofName(Kinds.USER, name).isEmpty()
                && Stream.concat(
                                person.groups().stream(),
                                person.attributes().values().stream().flatMap(List::stream))
                        .noneMatch(text -> text.contains("\0"));
        return storable && Providers.owns(catalog, provider.name(), name) ? Optional.of(name) : Optional.empty();
    }

    private void update(String name, People.Person person) {
        List<String> groups =
                person.groups().stream().map(this::group).distinct().sorted().toList();
        User.DirectoryEntry entry = new User.DirectoryEntry(person.id(), groups, person.attributes());
        Entity<User> user = catalog.find(Kinds.USER, name).orElseGet(() -> Entity.of(Kinds.USER, name, bareUser()));
        User.DirectoryEntry before = user.spec().directory();
        if (!entry.equals(before)) {
            put(user, entry);
        }
        if (before != null && !before.id().equals(entry.id())) {
            departed.add(name);
        }
    }

    /** The group's name here. It is stored if it is new. */
    private String group(String own) {
        String spelt = provider.spec().groupName(own);
        if (catalog.find(Kinds.GROUP, spelt).isPresent()) {
            return spelt;
        }
        String known = catalog.get(GROUP_SPELLINGS).get(People.folded(spelt));
        if (known == null && Checks.ofName(Kinds.GROUP, spelt).isEmpty()) {
            puts.computeIfAbsent(Kinds.GROUP.id(spelt), id -> Entity.of(Kinds.GROUP, spelt, bareGroup()));
        }
        return requireNonNullElse(known, spelt);
    }

    /** An entity that someone has added to, or refers to, stays. Such a user has no access without an entry. */
    private void removeAbsent(Predicate<Entity<?>> absent) {
        Supplier<Set<EntityId>> referred = Suppliers.memoize(this::referred);
        Predicate<Entity<?>> unused = entity -> entity.folder() == null
                && entity.description() == null
                && entity.properties().equals(Properties.NONE)
                && !referred.get().contains(entity.id());
        for (Entity<User> user : catalog.all(Kinds.USER)) {
            if (provider.name().equals(user.spec().provider())
                    && user.spec().directory() != null
                    && absent.test(user)) {
                departed.add(user.name());
                if (user.spec().withDirectory(null).equals(bareUser()) && unused.test(user)) {
                    deletes.add(user.id());
                } else {
                    put(user, null);
                }
            }
        }
        for (Entity<Group> group : catalog.all(Kinds.GROUP)) {
            if (group.spec().equals(bareGroup()) && absent.test(group) && unused.test(group)) {
                deletes.add(group.id());
            }
        }
    }

    private Set<EntityId> referred() {
        Set<EntityId> targets = new HashSet<>();
        catalog.forEach(entity -> {
            if (entity.spec().owner().isEmpty()) {
                entity.references().forEach(reference -> targets.add(reference.target()));
            }
        });
        return targets;
    }

    private void put(Entity<User> user, User.@Nullable DirectoryEntry entry) {
        puts.put(user.id(), user.withSpec(user.spec().withDirectory(entry)));
    }

    private Change change() {
        if (!departed.isEmpty()) {
            catalog.all(Kinds.TOKEN).stream()
                    .filter(token -> departed.contains(token.spec().user()))
                    .forEach(token -> deletes.add(token.id()));
        }
        return new Change(List.copyOf(puts.values()), deletes);
    }

    private User bareUser() {
        return new User(false, false, List.of(), Map.of(), provider.name(), null, null);
    }

    private Group bareGroup() {
        return new Group(List.of(), provider.name());
    }

    private static <K, E extends Entity<?>> Map<K, String> spellings(Stream<E> entities, Function<E, K> key) {
        return entities.collect(Collectors.toMap(
                key, entity -> entity.name(), BinaryOperator.minBy(Comparator.<String>naturalOrder())));
    }
}
