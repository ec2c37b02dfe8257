/** Streams a source's commits, and writes the heartbeats that prove the stream is whole. */
@NullMarked
package dev.rekindle.sources.capture;

import org.jspecify.annotations.NullMarked;
