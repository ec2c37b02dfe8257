package dev.rekindle.testkit;

import java.time.Duration;
import java.util.concurrent.FutureTask;

/** Repeats a step on a thread of its own, with a pause after each. Closing it reports the step's failure, if any. */
public final class Loop implements AutoCloseable {
    private final FutureTask<Boolean> task;
    private volatile boolean closed;

    private Loop(Duration pause, Unchecked.Action step) {
        task = new FutureTask<>(() -> {
            while (!closed) {
                step.run();
                Unchecked.sleep(pause);
            }
            return true;
        });
    }

    public static Loop start(Duration pause, Unchecked.Action step) {
        Loop loop = new Loop(pause, step);
        Thread thread = new Thread(loop.task, "loop");
        thread.setDaemon(true);
        thread.start();
        return loop;
    }

    /** Waits for the step in progress. */
    @Override
    public void close() {
        closed = true;
        Unchecked.run(task::get);
    }
}
