package dev.rekindle.access;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.core.query.Asker;
import org.jspecify.annotations.Nullable;

/** Credentials that were once accepted. A connection may keep one: it is asked again for every request. */
public interface Login {
    /** The configured token, which stands whatever the catalog says and whether or not it can be confirmed. */
    Login ADMIN = catalog -> Principal.ADMIN;

    /**
     * Who it stands for in this catalog. Quick, and gives the same instance for as long as the answer is the same.
     *
     * @throws RekindleException if it has expired or been revoked, or its user is gone or disabled
     */
    Principal principal(Catalog catalog);

    /** What a provider's token said of its user, if that is what it was. */
    default Asker.@Nullable Claims claims() {
        return null;
    }
}
