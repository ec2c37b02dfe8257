/** Versions of datasets: opening one to read, and publishing the next. */
@NullMarked
package dev.rekindle.datasets;

import org.jspecify.annotations.NullMarked;
