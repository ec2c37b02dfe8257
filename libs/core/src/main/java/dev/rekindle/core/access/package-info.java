/** What a caller may see of a source, in the form that the query path takes. */
@NullMarked
package dev.rekindle.core.access;

import org.jspecify.annotations.NullMarked;
