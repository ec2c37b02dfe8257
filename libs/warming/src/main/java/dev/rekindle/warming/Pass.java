package dev.rekindle.warming;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.rekindle.core.Cancellation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One go through every query that is worth having ready. Its public methods are for any thread. */
public final class Pass {
    private static final int MAX_DEFERRALS = 300;

    final Cancellation cancellation;
    final Deque<Demand> queue;

    private final int total;
    private final Multiset<Demand> deferrals = HashMultiset.create();
    private final Map<Outcome.Kind, Integer> ended = new EnumMap<>(Outcome.Kind.class);
    private final CompletableFuture<Void> finished = new CompletableFuture<>();

    Pass(List<Demand> bestFirst, Cancellation cancellation) {
        this.queue = new ArrayDeque<>(bestFirst);
        this.total = bestFirst.size();
        this.cancellation = cancellation;
        if (total == 0) {
            finished.complete(null);
        }
    }

    public int total() {
        return total;
    }

    public synchronized int done() {
        return ended.values().stream().mapToInt(Integer::intValue).sum();
    }

    public synchronized int count(Outcome.Kind kind) {
        return ended.getOrDefault(kind, 0);
    }

    public CompletableFuture<Void> finished() {
        return finished;
    }

    boolean isOver() {
        return finished.isDone() || cancellation.isCancelled();
    }

    /** What may yet succeed goes to the back of the queue. */
    synchronized void note(Demand demand, Outcome.Kind kind) {
        boolean passing = kind == Outcome.Kind.UNAVAILABLE || kind == Outcome.Kind.DEFERRED;
        if (passing && deferrals.add(demand, 1) < MAX_DEFERRALS) {
            queue.add(demand);
            return;
        }
        ended.merge(kind, 1, Integer::sum);
        if (done() == total) {
            finished.complete(null);
        }
    }
}
