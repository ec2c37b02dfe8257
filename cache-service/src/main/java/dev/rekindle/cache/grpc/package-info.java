/** The gRPC API, as {@code rekindle.proto} describes it. */
@NullMarked
package dev.rekindle.cache.grpc;

import org.jspecify.annotations.NullMarked;
