/** Queries as trees. Only listed constructs are accepted, with PostgreSQL's precedence, and no token is skipped unread. */
@NullMarked
package dev.rekindle.sql.tree;

import org.jspecify.annotations.NullMarked;
