/** The one query path. */
@NullMarked
package dev.rekindle.engine;

import org.jspecify.annotations.NullMarked;
