package dev.rekindle.access.identity;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.kinds.Kinds;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The principals that stored users stand for. */
public final class Users {
    /** Lets a principal keep its identity through changes to other users, so that what is cached for it stays. */
    private static final Interner<Principal> PRINCIPALS = Interners.newWeakInterner();

    /** Filled as users are asked for. */
    private static final Index<Map<String, Principal>> KNOWN =
            new Index<>(catalog -> new ConcurrentHashMap<>(), Kinds.USER);

    private Users() {}

    /** Empty unless the user is stored and may sign in. */
    public static Optional<Principal> find(Catalog catalog, String name) {
        Map<String, Principal> known = catalog.get(KNOWN);
        Principal principal = known.get(name);
        if (principal != null) {
            return Optional.of(principal);
        }
        Optional<Principal> found = catalog.find(Kinds.USER, name)
                .map(Entity::spec)
                .filter(user -> !user.disabled() && !isReserved(name))
                .map(user ->
                        PRINCIPALS.intern(new Principal(name, user.administrator(), user.groups(), user.attributes())));
        found.ifPresent(made -> known.put(name, made));
        return found;
    }

    static Principal require(Catalog catalog, String name) {
        return find(catalog, name).orElseThrow(() -> Refusals.unauthenticated("The user is disabled or gone."));
    }

    static boolean isReserved(String name) {
        return name.equalsIgnoreCase(Principal.ADMIN.name());
    }
}
