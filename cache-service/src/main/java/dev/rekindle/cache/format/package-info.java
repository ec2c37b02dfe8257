/** Results as JSON, CSV and Arrow, plain or compressed. */
@NullMarked
package dev.rekindle.cache.format;

import org.jspecify.annotations.NullMarked;
