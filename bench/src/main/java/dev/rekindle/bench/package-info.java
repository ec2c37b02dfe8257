/** Benchmarks, run by {@code bench/run}: see {@code docs/performance.md}. */
@NullMarked
package dev.rekindle.bench;

import org.jspecify.annotations.NullMarked;
