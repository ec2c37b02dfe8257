/**
 * SQL for sources other than PostgreSQL. It is put into PostgreSQL's syntax, so that one parser and one analysis serve every
 * dialect.
 */
@NullMarked
package dev.rekindle.sql.dialect;

import org.jspecify.annotations.NullMarked;
