/** Sources other than PostgreSQL, through JDBC. Their answers are given PostgreSQL's types and text. */
@NullMarked
package dev.rekindle.sources.jdbc;

import org.jspecify.annotations.NullMarked;
