/** Where immutable files rest, and their copies on local disk. */
@NullMarked
package dev.rekindle.datasets.store;

import org.jspecify.annotations.NullMarked;
