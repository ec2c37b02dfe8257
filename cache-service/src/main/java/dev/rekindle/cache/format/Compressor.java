package dev.rekindle.cache.format;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Compresses one body, a part at a time. It holds native memory until it is closed, which any thread may do. */
public final class Compressor implements AutoCloseable {
    private final Coding coding;
    private final BufferOutput compressed = new BufferOutput();
    private @Nullable OutputStream stream;
    private boolean closed;

    public Compressor(Coding coding) {
        this.coding = coding;
    }

    /** Gives the bytes that let a reader have all of this part. */
    public synchronized Buffer compress(Buffer part, boolean last) {
        if (coding == Coding.IDENTITY) {
            return part;
        }
        if (closed) {
            throw new RekindleException(ErrorCode.CANCELLED, "The query was cancelled.");
        }
        try {
            if (stream == null) {
                stream = coding.wrap(compressed);
            }
            stream.write(part.getBytes());
            if (last) {
                close();
            } else {
                stream.flush();
            }
            return compressed.take();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        OutputStream open = stream;
        stream = null;
        closed = true;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
