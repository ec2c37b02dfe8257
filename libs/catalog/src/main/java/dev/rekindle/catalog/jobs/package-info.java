/** Background work that outlives any one process. {@code docs/jobs.md} describes it. */
@NullMarked
package dev.rekindle.catalog.jobs;

import org.jspecify.annotations.NullMarked;
