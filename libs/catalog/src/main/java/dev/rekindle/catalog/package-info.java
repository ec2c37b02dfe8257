/** Versioned entities of any kind, and each node's copy of them. */
@NullMarked
package dev.rekindle.catalog;

import org.jspecify.annotations.NullMarked;
