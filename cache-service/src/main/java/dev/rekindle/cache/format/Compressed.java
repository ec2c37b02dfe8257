package dev.rekindle.cache.format;

import dev.rekindle.core.query.Result;
import dev.rekindle.engine.Encoding;

/** A format under a coding. The plain body is not kept, since callers who compress never ask for it. */
record Compressed(Format format, Coding coding) implements Encoding<Format.Body> {
    @Override
    public Format.Body encode(Result result) {
        return coding.compress(format.encode(result));
    }

    @Override
    public int weigh(Format.Body body) {
        return format.weigh(body);
    }

    /** The first use of zstd unpacks a native library. */
    @Override
    public boolean mayBlock() {
        return format.mayBlock() || coding == Coding.ZSTD;
    }
}
