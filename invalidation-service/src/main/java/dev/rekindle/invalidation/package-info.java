/** Captures changes onto Kafka, and drops the results that they affect. */
@NullMarked
package dev.rekindle.invalidation;

import org.jspecify.annotations.NullMarked;
