/** The relational repository, and each node's leased copy of it. */
@NullMarked
package dev.rekindle.catalog.repository;

import org.jspecify.annotations.NullMarked;
