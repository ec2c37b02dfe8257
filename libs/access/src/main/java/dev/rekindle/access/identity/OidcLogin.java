package dev.rekindle.access.identity;

import dev.rekindle.access.Login;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.core.query.Asker;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** A token whose signature and claims were good under one version of its provider. */
final class OidcLogin implements Login {
    final Providers.Version provider;

    private final Principal claimed;
    private final Asker.Claims claims;
    private final long expiresAtMillis;
    private final Clock clock;
    private volatile @Nullable Joined last;

    private record Joined(Principal stored, Principal whole) {}

    OidcLogin(Providers.Version provider, Principal claimed, long expiresAtMillis, Clock clock) {
        this.provider = provider;
        this.claimed = claimed;
        this.claims = new Asker.Claims(provider.name(), provider.version(), claimed.groups(), claimed.attributes());
        this.expiresAtMillis = expiresAtMillis;
        this.clock = clock;
    }

    @Override
    public Asker.Claims claims() {
        return claims;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Equal principals are one instance, and this is the hit path.
    public Principal principal(Catalog catalog) {
        if (clock.millis() >= expiresAtMillis) {
            throw Refusals.expiredToken();
        }
        provider.require(catalog);
        if (!Providers.owns(catalog, provider.name(), claimed.name())) {
            throw Refusals.unauthenticated("The token's user does not belong to its provider.");
        }
        if (catalog.find(Kinds.USER, claimed.name()).isEmpty()) {
            return claimed;
        }
        Principal stored = Users.require(catalog, claimed.name());
        Joined joined = last;
        if (joined == null || joined.stored() != stored) {
            joined = new Joined(stored, Users.joined(stored, claimed.groups(), claimed.attributes()));
            last = joined;
        }
        return joined.whole();
    }
}
