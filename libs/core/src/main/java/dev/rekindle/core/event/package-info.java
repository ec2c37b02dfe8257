/** What the services tell each other. */
@NullMarked
package dev.rekindle.core.event;

import org.jspecify.annotations.NullMarked;
