package dev.rekindle.engine;

import dev.rekindle.core.query.Result;

/** A form in which a protocol sends whole results. Equal ones share their kept copies. */
public interface Encoding<T> {
    T encode(Result result);

    /** Roughly how many bytes of memory it takes. */
    int weigh(T encoded);

    /** Whether even a small result must be encoded off the event loop. */
    default boolean mayBlock() {
        return false;
    }
}
