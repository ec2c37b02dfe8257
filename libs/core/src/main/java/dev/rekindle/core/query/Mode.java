package dev.rekindle.core.query;

/** How far the cache is relied on, from most to least. */
public enum Mode {
    ON,
    /** The source answers, and the cache only shows what it would have done. */
    SHADOW,
    OFF
}
