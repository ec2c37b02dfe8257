package dev.rekindle.cache.format;

import io.vertx.core.buffer.Buffer;
import java.io.OutputStream;

/** Gathers bytes in a buffer. */
public class BufferOutput extends OutputStream {
    private Buffer buffer = Buffer.buffer();

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        buffer.appendBytes(bytes, offset, length);
    }

    protected final int size() {
        return buffer.length();
    }

    /** Hands over what has been gathered, and starts again. */
    protected final Buffer take() {
        Buffer full = buffer;
        buffer = Buffer.buffer();
        return full;
    }
}
