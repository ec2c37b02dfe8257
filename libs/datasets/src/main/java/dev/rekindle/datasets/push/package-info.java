/** Uploads: chunks that are gathered in any order, and published once. */
@NullMarked
package dev.rekindle.datasets.push;

import org.jspecify.annotations.NullMarked;
