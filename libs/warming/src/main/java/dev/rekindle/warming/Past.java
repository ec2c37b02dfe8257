package dev.rekindle.warming;

import java.util.List;

/**
 * What the history has of a query.
 *
 * @param reads how many, including those of no known time
 * @param readAt the start of each five minutes with a read, in order
 * @param droppedAt likewise, once for each drop
 * @param imported it has been seen only in an imported log
 */
public record Past(
        Sighting sighting, long reads, long hits, List<Long> readAt, List<Long> droppedAt, boolean imported) {}
