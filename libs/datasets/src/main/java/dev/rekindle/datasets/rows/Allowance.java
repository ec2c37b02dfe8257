package dev.rekindle.datasets.rows;

import dev.rekindle.catalog.ByteSize;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;

/** Stops a small file from unpacking into more than the largest that is allowed. */
final class Allowance {
    private final long limit;
    private final int growth;
    private long spent;

    /** What is counted may be {@code growth} times the limit. */
    Allowance(long limit, int growth) {
        this.limit = limit;
        this.growth = growth;
    }

    void spend(long bytes) {
        spent += bytes;
        if (spent > limit * growth || spent < 0) {
            throw new RekindleException(
                    ErrorCode.QUOTA_EXCEEDED,
                    "A chunk may hold %s once it is unpacked, by rekindle.datasets.push.max-file-size. Send it in parts."
                            .formatted(new ByteSize(limit)));
        }
    }
}
