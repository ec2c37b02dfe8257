/** What REST and gRPC share. */
@NullMarked
package dev.rekindle.cache;

import org.jspecify.annotations.NullMarked;
