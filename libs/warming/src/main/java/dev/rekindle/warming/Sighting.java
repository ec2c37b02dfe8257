package dev.rekindle.warming;

import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A query, as the log or the history tells of it.
 *
 * @param subject identifies the query and the access to it
 * @param query before screening
 * @param visitors the latest first
 * @param access gives an object that is equal for callers whose rights come to the same, or nothing if none of them may ask
 * @param millis what one run takes, or zero if that is unknown
 */
public record Sighting(
        String subject,
        CacheKey key,
        Query query,
        List<Visitor> visitors,
        Supplier<Optional<?>> access,
        double millis) {}
