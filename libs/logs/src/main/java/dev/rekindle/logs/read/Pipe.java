package dev.rekindle.logs.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.core.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;

/** Hands what a log holds from the thread that parses it to the one that counts it, so that each has a core. */
final class Pipe implements Execution.Sink {
    private static final int BATCH_WEIGHT = 256 * 1024;
    private static final int STEP_WEIGHT = 200;
    private static final List<Consumer<Execution.Sink>> END = List.of();

    private final BlockingQueue<List<Consumer<Execution.Sink>>> batches = new ArrayBlockingQueue<>(8);
    private List<Consumer<Execution.Sink>> batch = new ArrayList<>();
    private int weight;
    private volatile boolean abandoned;

    interface Parser<T> {
        T parse(Execution.Sink sink) throws IOException;
    }

    private Pipe() {}

    /** Calls the sink on this thread, in the parser's order. */
    static <T> T run(Parser<T> parser, Execution.Sink sink) throws IOException {
        Pipe pipe = new Pipe();
        FutureTask<T> parsing = new FutureTask<>(() -> {
            try {
                T outcome = parser.parse(pipe);
                pipe.flush();
                return outcome;
            } finally {
                Uninterruptibles.putUninterruptibly(pipe.batches, END);
            }
        });
        Threads.start("log-parser", parsing);
        try {
            for (var steps = pipe.take(); !steps.isEmpty(); steps = pipe.take()) {
                steps.forEach(step -> step.accept(sink));
            }
            return requireNonNull(Uninterruptibles.getUninterruptibly(parsing));
        } catch (ExecutionException e) {
            Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), IOException.class);
            throw new IllegalStateException(e.getCause());
        } finally {
            pipe.abandoned = true;
            pipe.batches.clear();
        }
    }

    @Override
    public void executed(Execution execution) {
        int size = execution.sql().length();
        for (String param : execution.params()) {
            size += 50 + (param == null ? 0 : param.length());
        }
        add(sink -> sink.executed(execution), size);
    }

    @Override
    public void took(Session session, long micros) {
        add(sink -> sink.took(session, micros), 0);
    }

    @Override
    public void unreadable(long line) {
        add(sink -> sink.unreadable(line), 0);
    }

    private void add(Consumer<Execution.Sink> step, int size) {
        batch.add(step);
        weight += STEP_WEIGHT + size;
        if (weight > BATCH_WEIGHT) {
            flush();
        }
    }

    private void flush() {
        if (abandoned) {
            throw new CancellationException();
        }
        if (!batch.isEmpty()) {
            Uninterruptibles.putUninterruptibly(batches, batch);
        }
        batch = new ArrayList<>();
        weight = 0;
    }

    private List<Consumer<Execution.Sink>> take() {
        return Uninterruptibles.takeUninterruptibly(batches);
    }
}
