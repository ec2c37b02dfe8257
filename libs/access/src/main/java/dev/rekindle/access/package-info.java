/** Who is asking, and what they may do. */
@NullMarked
package dev.rekindle.access;

import org.jspecify.annotations.NullMarked;
