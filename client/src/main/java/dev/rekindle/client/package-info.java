/** A Java client for Rekindle's REST API. */
@NullMarked
package dev.rekindle.client;

import org.jspecify.annotations.NullMarked;
