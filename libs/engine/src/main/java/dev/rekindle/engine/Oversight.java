package dev.rekindle.engine;

import dev.rekindle.core.query.Query;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** What is done to check the cache against its sources, and who hears of the outcome. No method may block. */
public interface Oversight {
    enum Finding {
        AGREED,
        MISMATCH,
        /** They differed, but a write, or a choice that SQL leaves open, may be why. */
        INCONCLUSIVE,
        /** A shadow read found nothing cached. */
        MISS,
        /** A shadow read could not have been cached. */
        BYPASS
    }

    /** The least time between two audits of one source on this node. Empty for none. */
    Optional<Duration> auditInterval();

    void audited(String source, Finding finding);

    /** {@code saved} is the wait that a hit would have spared. */
    void shadowed(String source, Finding finding, Duration saved);

    /** The query's cached result was wrong. */
    void disproved(Query query, String shape, String reason);

    /** The shapes that are not to be cached, since a result of each was wrong. */
    Set<String> excludedShapes(String source);
}
