package dev.rekindle.engine;

import dev.rekindle.core.query.Result;

/** A form in which a protocol sends whole results. Use one instance for each, since it identifies the kept copies. */
public interface Encoding<T> {
    T encode(Result result);

    /** Roughly how many bytes of memory it takes. */
    int weigh(T encoded);
}
