/** Reads what a client sends just far enough to tell its session's own commands from queries for the source. */
@NullMarked
package dev.rekindle.cache.postgres.command;

import org.jspecify.annotations.NullMarked;
