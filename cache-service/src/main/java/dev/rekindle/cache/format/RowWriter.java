package dev.rekindle.cache.format;

import dev.rekindle.core.query.Rows;
import dev.rekindle.engine.RowStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes one result, a batch of rows at a time. */
abstract class RowWriter implements RowStream.Sink {
    abstract void write(Rows rows) throws IOException;

    /** Ends the result, and closes the output. */
    abstract void close() throws IOException;

    @Override
    public final void accept(Rows rows) {
        try {
            write(rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public final void end() {
        try {
            close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
