/** Real servers, processes and faults for tests and benchmarks: see {@code docs/testing.md}. */
@NullMarked
package dev.rekindle.testkit;

import org.jspecify.annotations.NullMarked;
