package dev.rekindle.cache;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory that requests in progress can take, however many callers there are. */
@Singleton
public class RequestBudget {
    /** At worst, reading SQL or JSON takes this many times its size. */
    private static final int EXPANSION = 32;
    /** The limits on tokens keep any one request below this. */
    private static final long MAX_COST = 32L << 20;

    /** However small it is, a request that waits keeps its connection's buffers and a chain of futures. */
    private static final long MIN_COST = 16 << 10;
    /** A smaller reply goes to the socket in one piece. */
    private static final int LARGE_REPLY = 256 << 10;

    private final AtomicLong free;
    private final long replyLimit;
    /** How many callers are being sent each large body. It guards itself and {@link #replyBytes}. */
    private final IdentityHashMap<Object, Integer> replies = new IdentityHashMap<>();

    private long replyBytes;

    @Inject
    RequestBudget() {
        this(Runtime.getRuntime().maxMemory() / 4);
    }

    RequestBudget(long bytes) {
        this.free = new AtomicLong(Math.max(bytes, MAX_COST));
        this.replyLimit = bytes * 2 / 3;
    }

    public Share open() {
        return new Share();
    }

    private void beginReply(Object body, int bytes) {
        synchronized (replies) {
            if (!replies.containsKey(body)) {
                if (replyBytes > 0 && replyBytes + bytes > replyLimit) {
                    throw new RekindleException(
                            ErrorCode.OVERLOADED, "Too many large answers are waiting for their callers. Try again.");
                }
                replyBytes += bytes;
            }
            replies.merge(body, 1, Integer::sum);
        }
    }

    private void endReply(Object body, int bytes) {
        synchronized (replies) {
            if (replies.merge(body, -1, Integer::sum) == 0) {
                replies.remove(body);
                replyBytes -= bytes;
            }
        }
    }

    /** One request's part of the budget. */
    public final class Share {
        private long taken;
        private boolean released;

        private Share() {}

        /** Covers a request that has grown to this size, or refuses it. */
        public synchronized void growTo(int requestBytes) {
            long more = released ? 0 : Math.min(MAX_COST, Math.max(MIN_COST, (long) requestBytes * EXPANSION)) - taken;
            if (free.addAndGet(-more) < 0) {
                free.addAndGet(more);
                throw new RekindleException(ErrorCode.OVERLOADED, "Too many requests are in progress. Try again.");
            }
            taken += more;
        }

        /**
         * Covers a reply, which a slow caller keeps in memory after the cache has let it go, or refuses it. That can outlast
         * the request, so it ends only when the returned action is run, once.
         */
        public Runnable hold(Object body, int bytes) {
            if (bytes <= LARGE_REPLY) {
                return () -> {};
            }
            beginReply(body, bytes);
            return () -> endReply(body, bytes);
        }

        public synchronized void release() {
            free.addAndGet(taken);
            taken = 0;
            released = true;
        }
    }
}
