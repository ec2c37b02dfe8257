package dev.rekindle.cache.postgres;

import dev.rekindle.access.Caller;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;

/** Refuses more of a query's rows once its caller would no longer get the same ones. A portal can stay open for long. */
final class StandingRights implements Runnable {
    private final Client client;
    private final Query query;
    private Caller granted;

    StandingRights(Client client, Query query) {
        this.client = client;
        this.query = query;
        this.granted = client.caller();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Both stay the same objects until something changes.
    public void run() {
        Caller now = client.caller();
        if (now.catalog() == granted.catalog() && now.principal() == granted.principal()) {
            return;
        }
        // The configured token's own Caller would look up the user that it acts as in the latest catalog.
        Request before = Caller.of(client.login(), granted.catalog()).permit(query, Freshness.BYPASS);
        Request after = now.permit(query, Freshness.BYPASS);
        if (!before.query().equals(after.query()) || !before.restrictions().equals(after.restrictions())) {
            throw new RekindleException(
                    ErrorCode.ACCESS_DENIED, "Your rights have changed since this query began. Run it again.");
        }
        granted = now;
    }
}
