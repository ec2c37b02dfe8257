/** What the three services share on Quarkus. */
@NullMarked
package dev.rekindle.runtime;

import org.jspecify.annotations.NullMarked;
