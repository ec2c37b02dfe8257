package dev.rekindle.testkit;

import java.time.Duration;
import java.util.concurrent.Callable;

/** A harness has no way to recover from a failure of its own, so it does not make tests declare one. */
public final class Unchecked {
    private Unchecked() {}

    public interface Action {
        void run() throws Exception;
    }

    public static <T> T get(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        } catch (Exception e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public static void run(Action work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    public static void sleep(Duration duration) {
        run(() -> Thread.sleep(duration.toMillis()));
    }
}
