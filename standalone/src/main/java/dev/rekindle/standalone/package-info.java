/** The three services and a Kafka broker in one process. */
@NullMarked
package dev.rekindle.standalone;

import org.jspecify.annotations.NullMarked;
