package dev.rekindle.cache.format;

import dev.rekindle.core.query.Rows;

/** Writes one result, a batch of rows at a time. Each call returns the bytes that follow the last call's. */
public interface RowWriter {
    byte[] rows(Rows rows);

    byte[] end();
}
