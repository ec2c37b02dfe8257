/** What a result depends on. A footprint errs only toward too much. */
@NullMarked
package dev.rekindle.core.footprint;

import org.jspecify.annotations.NullMarked;
