/** Values and rows in the forms that PostgreSQL sends: text, binary and COPY. */
@NullMarked
package dev.rekindle.cache.postgres.rows;

import org.jspecify.annotations.NullMarked;
