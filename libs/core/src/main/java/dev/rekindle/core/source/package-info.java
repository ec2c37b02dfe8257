/** What a source's definition says, in the forms that every layer shares. */
@NullMarked
package dev.rekindle.core.source;

import org.jspecify.annotations.NullMarked;
