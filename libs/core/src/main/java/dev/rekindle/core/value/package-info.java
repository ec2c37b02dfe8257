/** Values whose equality and order are known exactly, and sets of them. */
@NullMarked
package dev.rekindle.core.value;

import org.jspecify.annotations.NullMarked;
