package dev.rekindle.warming;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.query.Query;
import java.util.List;

/** A query to warm as one of its visitors, and for choice as one who still has this access. */
public record Order(Query query, List<Visitor> visitors, Object access, Cancellation cancellation) {}
