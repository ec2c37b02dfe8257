/** The query history: what was asked, by whom, when, at what cost, and how it was served. */
@NullMarked
package dev.rekindle.catalog.history;

import org.jspecify.annotations.NullMarked;
