/** Changes to a source's data. */
@NullMarked
package dev.rekindle.core.change;

import org.jspecify.annotations.NullMarked;
