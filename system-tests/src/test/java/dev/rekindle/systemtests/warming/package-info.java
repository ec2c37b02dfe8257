/** Warming, admission and the disk tier, on a standalone server that these tests restart. */
@NullMarked
package dev.rekindle.systemtests.warming;

import org.jspecify.annotations.NullMarked;
