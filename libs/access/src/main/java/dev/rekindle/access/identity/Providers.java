package dev.rekindle.access.identity;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Provider;
import dev.rekindle.catalog.kinds.User;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Which provider may speak for which user. */
final class Providers {
    static final Index<Providers> INDEX = new Index<>(Providers::new, Kinds.PROVIDER);

    private final List<Entity<Provider>> longestPrefixFirst;

    /** A provider as it was defined at one time. What was learnt under one version is not used under another. */
    record Version(String name, long version) {
        static Version of(Entity<Provider> provider) {
            return new Version(provider.name(), provider.version());
        }

        boolean standsIn(Catalog catalog) {
            return catalog.find(Kinds.PROVIDER, name)
                    .filter(provider -> provider.version() == version)
                    .isPresent();
        }

        void require(Catalog catalog) {
            if (!standsIn(catalog)) {
                throw Refusals.unauthenticated("The identity provider has been changed or removed. Sign in again.");
            }
        }
    }

    private Providers(Catalog catalog) {
        longestPrefixFirst = catalog.all(Kinds.PROVIDER).stream()
                .sorted(Comparator.comparing(
                        provider -> -provider.spec().userName("").length()))
                .toList();
    }

    /** A stored user says whose they are. Any other name is for the provider with the longest prefix of it. */
    static Optional<Entity<Provider>> ownerOf(Catalog catalog, String user) {
        if (Users.isReserved(user)) {
            return Optional.empty();
        }
        Optional<Entity<User>> stored = catalog.find(Kinds.USER, user);
        if (stored.isPresent()) {
            return stored.map(entity -> entity.spec().provider()).flatMap(name -> catalog.find(Kinds.PROVIDER, name));
        }
        for (Entity<Provider> provider : catalog.get(INDEX).longestPrefixFirst) {
            if (user.startsWith(provider.spec().userName(""))) {
                return Optional.of(provider);
            }
        }
        return Optional.empty();
    }

    static boolean owns(Catalog catalog, String provider, String user) {
        return ownerOf(catalog, user)
                .filter(owner -> owner.name().equals(provider))
                .isPresent();
    }
}
