/** Loads tables from queries, one at a time or in plans. */
@NullMarked
package dev.rekindle.flows;

import org.jspecify.annotations.NullMarked;
