/** The order of loads. */
@NullMarked
package dev.rekindle.flows.plan;

import org.jspecify.annotations.NullMarked;
