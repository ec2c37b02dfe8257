/** The audit log. */
@NullMarked
package dev.rekindle.catalog.audit;

import org.jspecify.annotations.NullMarked;
