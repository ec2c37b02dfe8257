/** The places that loads write to: datasets and target databases. */
@NullMarked
package dev.rekindle.flows.sink;

import org.jspecify.annotations.NullMarked;
