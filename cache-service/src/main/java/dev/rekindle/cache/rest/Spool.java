package dev.rekindle.cache.rest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.rekindle.core.RekindleException;
import dev.rekindle.datasets.push.Uploads;
import dev.rekindle.datasets.store.Disk;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;

/** Writes a request's body to a file as it arrives, holding the sender back while the disk is busy. */
final class Spool {
    private static final int STEP = 512 << 10;

    private final Exchange exchange;
    private final Path path;
    private final Executor disk;
    private final LongConsumer limit;
    private final Hasher digest = Hashing.sha256().newHasher();
    private final CompletableFuture<Uploads.Received> done = new CompletableFuture<>();
    private CompletableFuture<Void> written = completedFuture(null);
    private byte[] pending = new byte[0];
    private byte[] spare = new byte[0];
    private int filled;
    private long bytes;

    /** {@code limit} hears how many bytes have come so far, and refuses more by throwing. */
    Spool(Exchange exchange, Path path, Executor disk, LongConsumer limit) {
        this.exchange = exchange;
        this.path = path;
        this.disk = disk;
        this.limit = limit;
    }

    /** Call it on the event loop. However it ends, nothing is writing to the file by then. */
    CompletableFuture<Uploads.Received> receive() {
        exchange.cancellation.onCancel(why -> exchange.when(completedFuture(why), this::fail));
        exchange.request.handler(this::take);
        exchange.request.endHandler(end -> {
            if (!done.isDone()) {
                write();
                written.whenComplete((nothing, failure) -> {
                    if (failure == null) {
                        done.complete(
                                new Uploads.Received(path, bytes, digest.hash().toString()));
                    } else {
                        done.completeExceptionally(failure);
                    }
                });
            }
        });
        exchange.request.resume();
        return done;
    }

    private void take(Buffer part) {
        try {
            bytes += part.length();
            limit.accept(bytes);
            if (filled + part.length() > pending.length) {
                pending = Arrays.copyOf(pending, 2 * (filled + part.length()));
            }
            part.getBytes(pending, filled);
            filled += part.length();
            if (filled >= STEP) {
                exchange.request.pause();
                write();
                exchange.when(written, nothing -> exchange.request.resume());
            }
        } catch (RekindleException refused) {
            fail(refused);
        }
    }

    private void write() {
        byte[] step = pending;
        int size = filled;
        pending = spare;
        spare = step;
        filled = 0;
        written = written.thenRunAsync(() -> append(step, size), disk);
    }

    private void append(byte[] step, int size) {
        digest.putBytes(step, 0, size);
        try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            out.write(step, 0, size);
        } catch (IOException e) {
            throw Disk.failed(e);
        }
    }

    private void fail(RekindleException why) {
        if (!exchange.request.isEnded()) {
            exchange.request.handler(null).endHandler(null);
        }
        written.whenComplete((nothing, failure) -> done.completeExceptionally(why));
    }
}
