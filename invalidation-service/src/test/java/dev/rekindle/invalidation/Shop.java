package dev.rekindle.invalidation;

import dev.rekindle.core.tracking.Tracking;
import dev.rekindle.runtime.SourceDefinition;
import dev.rekindle.sources.SourceSettings;
import dev.rekindle.sources.wire.Address;
import java.time.Duration;
import java.util.List;

/** A source that no test connects to. */
final class Shop {
    private Shop() {}

    static SourceDefinition trackedBy(Tracking tracking) {
        Address address = Address.parse("postgresql://app@127.0.0.1/shop");
        Duration bound = SourceSettings.DEFAULT_BOUND;
        SourceSettings settings =
                new SourceSettings("shop", address, address, bound, bound, 1, SourceSettings.Pool.DEFAULT);
        return new SourceDefinition(settings, "identity", false, null, tracking, List.of(), null);
    }
}
