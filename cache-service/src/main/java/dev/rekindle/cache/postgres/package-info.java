/** The PostgreSQL protocol, server side. All of a connection's state belongs to its event loop. */
@NullMarked
package dev.rekindle.cache.postgres;

import org.jspecify.annotations.NullMarked;
