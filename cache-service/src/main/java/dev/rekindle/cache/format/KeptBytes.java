package dev.rekindle.cache.format;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.buffer.impl.BufferImpl;
import java.nio.ByteBuffer;

/**
 * Copies bytes that many connections will send. Large ones go where a socket can take them with no further copy. The
 * garbage collector frees them, and they must be read only by index.
 */
public final class KeptBytes {
    /** Up to this size, copying is quicker than a buffer of its own in the write. */
    public static final int COPIED = 8 * 1024;

    private KeptBytes() {}

    public static ByteBuf of(ByteBuf bytes) {
        int size = bytes.readableBytes();
        return Unpooled.unreleasableBuffer(
                size <= COPIED
                        ? Unpooled.wrappedBuffer(ByteBufUtil.getBytes(bytes))
                        : Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(size)
                                .put(bytes.nioBuffer())
                                .flip()));
    }

    static Buffer of(Buffer bytes) {
        return BufferImpl.buffer(of(((BufferImpl) bytes).byteBuf()));
    }
}
