/**
 * Decides what to warm and when. It has no threads and does no I/O, and its clock is given to it. Times are in milliseconds, and
 * moments count from 1970.
 */
@NullMarked
package dev.rekindle.warming;

import org.jspecify.annotations.NullMarked;
