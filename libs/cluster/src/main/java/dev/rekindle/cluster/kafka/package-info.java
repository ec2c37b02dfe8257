/** Events on Kafka. */
@NullMarked
package dev.rekindle.cluster.kafka;

import org.jspecify.annotations.NullMarked;
