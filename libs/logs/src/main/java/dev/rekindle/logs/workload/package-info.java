/** Adds up a log's reads in bounded memory, and estimates what caching them would save. */
@NullMarked
package dev.rekindle.logs.workload;

import org.jspecify.annotations.NullMarked;
