/** The {@code rekindle} command. */
@NullMarked
package dev.rekindle.cli;

import org.jspecify.annotations.NullMarked;
