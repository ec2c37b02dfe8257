package dev.rekindle.flows.plan;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;

/** Runs a graph's flows, as many at once as are ready and allowed, and the one that starts the longest path first. */
public final class Scheduler {
    private final Graph graph;
    private final Options options;
    private final Work work;
    private final Graph.Countdown countdown;
    private final Queue<String> ready;
    private final Set<String> failed = new TreeSet<>();

    public record Options(int concurrency, boolean continueAfterFailure, ToLongFunction<String> cost) {}

    public interface Work {
        /** Blocks, on a thread of its own, and returns whether the flow was loaded. Throwing ends the whole run. */
        boolean load(String flow);

        void skip(String flow, String failedDependency);

        /** How many have been loaded, have failed or have been skipped. */
        default void progress(int ended) {}
    }

    private Scheduler(Graph graph, Options options, Work work) {
        this.graph = graph;
        this.options = options;
        this.work = work;
        countdown = graph.new Countdown();
        ready = new PriorityQueue<>(graph.priority(options.cost()));
        ready.addAll(countdown.first());
    }

    /** Returns the flows that failed or were skipped, once none is running. */
    public static Set<String> run(Graph graph, Options options, Work work, Cancellation cancellation) {
        ExecutorService threads = Executors.newCachedThreadPool(Threads.named("load"));
        try {
            return new Scheduler(graph, options, work).run(new ExecutorCompletionService<>(threads), cancellation);
        } catch (InterruptedException | ExecutionException e) {
            throw RekindleException.of(e);
        } finally {
            threads.shutdown();
            Uninterruptibles.awaitTerminationUninterruptibly(threads);
        }
    }

    private Set<String> run(CompletionService<Map.Entry<String, Boolean>> loads, Cancellation cancellation)
            throws InterruptedException, ExecutionException {
        int running = 0;
        int ended = 0;
        while (running > 0 || !ready.isEmpty()) {
            cancellation.throwIfCancelled();
            while (running < options.concurrency() && !ready.isEmpty()) {
                String flow = ready.remove();
                Optional<String> obstacle =
                        graph.needs(flow).stream().filter(failed::contains).findFirst();
                if (obstacle.isPresent() && !options.continueAfterFailure()) {
                    work.skip(flow, obstacle.get());
                    end(flow, false);
                    ended++;
                } else {
                    loads.submit(() -> Map.entry(flow, work.load(flow)));
                    running++;
                }
            }
            if (running > 0) {
                work.progress(ended);
                Map.Entry<String, Boolean> outcome = loads.take().get();
                end(outcome.getKey(), outcome.getValue());
                running--;
                ended++;
            }
        }
        return failed;
    }

    private void end(String flow, boolean loaded) {
        if (!loaded) {
            failed.add(flow);
        }
        ready.addAll(countdown.after(flow));
    }
}
