/** Sends files, and the rows in XML files, to a dataset. */
@NullMarked
package dev.rekindle.cli.push;

import org.jspecify.annotations.NullMarked;
