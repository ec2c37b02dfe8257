package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An API token, which stands for its user until it expires or is deleted.
 *
 * @param hash SHA-256 of the token's text, in hexadecimal
 */
public record Token(
        String user, Instant expiresAt, @Nullable String hash) implements Spec {
    @Override
    public List<Reference> references() {
        return List.of(new Reference("user", Kinds.USER.id(user)));
    }

    @Override
    public void check(String name, Catalog catalog) {
        InvalidFieldException.require(
                hash != null, "name", "Its user has no such token. Make one with \"rekindle token create\".");
    }

    @Override
    public Optional<EntityId> owner() {
        return Optional.of(Kinds.USER.id(user));
    }

    @Override
    public Spec keeping(Spec stored) {
        return stored instanceof Token old && old.user.equals(user) ? new Token(user, expiresAt, old.hash) : this;
    }

    @Override
    public Spec shown() {
        return new Token(user, expiresAt, null);
    }
}
