package dev.rekindle.access;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;

/** A principal's rights as one request finds them. Get a new one for each request. */
public final class Caller {
    private final Principal principal;
    private final Catalog catalog;

    private Caller(Principal principal, Catalog catalog) {
        this.principal = principal;
        this.catalog = catalog;
    }

    /** Refuses if the login no longer stands, or this node cannot confirm that. */
    public static Caller of(Login login, Definitions definitions) {
        Catalog catalog = login.equals(Login.ADMIN) ? definitions.current() : definitions.confirmed();
        return new Caller(login.principal(catalog), catalog);
    }

    public Principal principal() {
        return principal;
    }

    /** The one that its rights come from. */
    public Catalog catalog() {
        return catalog;
    }

    public void requireAdministrator() {
        if (!principal.administrator()) {
            throw new RekindleException(ErrorCode.ACCESS_DENIED, "Only an administrator may do that.");
        }
    }

    /** Whether it may list and see the entity. */
    public boolean mayRead(Entity<?> entity) {
        return principal.administrator();
    }

    /** Whether it may store the entity as it is given, or delete it. */
    public boolean mayWrite(Entity<?> entity) {
        return principal.administrator();
    }

    /** Allows free SQL, under this caller's role, settings and rules, or refuses it. */
    public Request permit(Query query, Freshness freshness) {
        requireAdministrator();
        return new Request(query, Restrictions.UNSCREENED, freshness, true);
    }
}
