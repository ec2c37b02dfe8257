package dev.rekindle.sources;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Bounds the memory in very large rows: all those that one source's queries hold at once share {@code max-row-size}. */
final class LargeRows {
    /** Below this, the size of the pool is bound enough. */
    private static final int LARGE = 256 * 1024;

    private final int maxRowSize;
    private final Duration patience;
    private final Semaphore free;

    LargeRows(int maxRowSize, Duration patience) {
        this.maxRowSize = maxRowSize;
        this.patience = patience;
        this.free = new Semaphore(maxRowSize, true);
    }

    /** Waits for room for a row of this many bytes, and returns what must be given back once it has been passed on. */
    int take(int size) {
        if (size > maxRowSize) {
            throw new RekindleException(
                    ErrorCode.RESULT_TOO_LARGE,
                    "One row has %d bytes, and max-row-size is %d.".formatted(size, maxRowSize));
        }
        if (size < LARGE) {
            return 0;
        }
        if (!Uninterruptibles.tryAcquireUninterruptibly(free, size, patience)) {
            throw new RekindleException(
                    ErrorCode.OVERLOADED, "Other queries' very large rows fill max-row-size. Try again.");
        }
        return size;
    }

    void give(int taken) {
        if (taken > 0) {
            free.release(taken);
        }
    }
}
