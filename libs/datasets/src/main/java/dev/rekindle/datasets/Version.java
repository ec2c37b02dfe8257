package dev.rekindle.datasets;

import java.util.concurrent.atomic.AtomicBoolean;

/** One version of a dataset, whose files stay in the store until this is closed, however long that takes. */
public final class Version implements AutoCloseable {
    private final Head head;
    private final Manifest manifest;
    private final Runnable release;
    private final AtomicBoolean open = new AtomicBoolean(true);

    Version(Head head, Manifest manifest, Runnable release) {
        this.head = head;
        this.manifest = manifest;
        this.release = release;
    }

    public Head head() {
        return head;
    }

    public Manifest manifest() {
        return manifest;
    }

    @Override
    public void close() {
        if (open.getAndSet(false)) {
            release.run();
        }
    }
}
