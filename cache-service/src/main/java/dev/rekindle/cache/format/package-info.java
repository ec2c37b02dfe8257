/** Results as JSON and as CSV. */
@NullMarked
package dev.rekindle.cache.format;

import org.jspecify.annotations.NullMarked;
