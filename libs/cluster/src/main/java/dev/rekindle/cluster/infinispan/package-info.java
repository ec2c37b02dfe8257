/** Results in embedded Infinispan. */
@NullMarked
package dev.rekindle.cluster.infinispan;

import org.jspecify.annotations.NullMarked;
