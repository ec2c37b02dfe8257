/** Background work. */
@NullMarked
package dev.rekindle.loader;

import org.jspecify.annotations.NullMarked;
