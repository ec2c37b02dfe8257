package dev.rekindle.cache.postgres.rows;

import dev.rekindle.core.query.Rows;
import io.netty.buffer.ByteBuf;

/** Writes one row as a message. The row may have more cells than the result has columns. */
public interface RowSink {
    void write(ByteBuf out, byte[] data, Rows.Cursor row);
}
