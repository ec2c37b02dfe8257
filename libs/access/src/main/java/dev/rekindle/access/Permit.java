package dev.rekindle.access;

import dev.rekindle.catalog.EntityId;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Request;
import org.jspecify.annotations.Nullable;

/**
 * A read that has been allowed, and on whose account.
 *
 * @param caller the assumed identity, if there is one
 * @param audited it must be written to the audit log
 * @param entity the saved query or model that it runs, or null for free SQL
 */
public record Permit(
        Caller caller,
        Request request,
        boolean audited,
        @Nullable EntityId entity) {
    public Permit withoutMaxStale() {
        if (request.freshness().maxStale().isZero()) {
            return this;
        }
        Request fresh = new Request(
                request.query(),
                request.restrictions(),
                Freshness.BOUNDED,
                request.warm(),
                request.caller(),
                request.timing(),
                request.asker(),
                request.admitAbove());
        return new Permit(caller, fresh, audited, entity);
    }
}
