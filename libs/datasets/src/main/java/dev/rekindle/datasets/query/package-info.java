/** Answers SQL on a dataset, as a source does. */
@NullMarked
package dev.rekindle.datasets.query;

import org.jspecify.annotations.NullMarked;
