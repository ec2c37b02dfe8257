/** Cuboids: chosen from what queries cost, built from one snapshot, and kept in step with the change stream. */
@NullMarked
package dev.rekindle.cuboids;

import org.jspecify.annotations.NullMarked;
