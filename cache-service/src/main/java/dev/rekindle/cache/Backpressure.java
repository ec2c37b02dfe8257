package dev.rekindle.cache;

import dev.rekindle.core.Cancellation;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Makes the thread that reads the source wait for a caller, for as long as the caller is there. */
public final class Backpressure {
    private final Semaphore progress = new Semaphore(0);
    private final Cancellation cancellation;

    public Backpressure(Cancellation cancellation) {
        this.cancellation = cancellation;
        cancellation.onCancel(reason -> progress.release());
    }

    /** Starts a write, which is given a callback to run once when more may follow, and blocks until then. */
    public void await(Consumer<Runnable> write) {
        cancellation.throwIfCancelled();
        write.accept(progress::release);
        progress.acquireUninterruptibly();
        cancellation.throwIfCancelled();
    }
}
