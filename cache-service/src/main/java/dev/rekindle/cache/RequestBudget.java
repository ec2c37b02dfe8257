package dev.rekindle.cache;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory that requests in progress can take, however many callers there are. */
@Singleton
public class RequestBudget {
    /** At worst, reading SQL or JSON takes this many times its size. */
    private static final int EXPANSION = 32;
    /** The limits on tokens keep any one request below this. */
    private static final long MAX_COST = 32L << 20;

    private final AtomicLong free;

    @Inject
    RequestBudget() {
        this(Runtime.getRuntime().maxMemory() / 4);
    }

    RequestBudget(long bytes) {
        this.free = new AtomicLong(Math.max(bytes, MAX_COST));
    }

    public Share open() {
        return new Share();
    }

    /** One request's part of the budget. */
    public final class Share {
        private long taken;
        private boolean released;

        private Share() {}

        /** Covers a request that has grown to this size, or refuses it. */
        public synchronized void growTo(int requestBytes) {
            long more = released ? 0 : Math.min(MAX_COST, (long) requestBytes * EXPANSION) - taken;
            if (free.addAndGet(-more) < 0) {
                free.addAndGet(more);
                throw new RekindleException(
                        ErrorCode.OVERLOADED, "Too many large requests are in progress. Try again.");
            }
            taken += more;
        }

        public synchronized void release() {
            free.addAndGet(taken);
            taken = 0;
            released = true;
        }
    }
}
