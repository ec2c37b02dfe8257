/** Reads other systems' events, and reduces them to what may have changed. {@code docs/producers.md} has the rules. */
@NullMarked
package dev.rekindle.formats;

import org.jspecify.annotations.NullMarked;
