/** What makes several processes one deployment. */
@NullMarked
package dev.rekindle.cluster;

import org.jspecify.annotations.NullMarked;
