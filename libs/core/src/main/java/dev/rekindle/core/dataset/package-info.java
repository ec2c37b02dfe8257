/** The columns and keys of datasets' tables. */
@NullMarked
package dev.rekindle.core.dataset;

import org.jspecify.annotations.NullMarked;
