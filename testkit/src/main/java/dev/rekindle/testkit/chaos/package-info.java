/** Random faults in a fleet under load, and the check of every answer that it gave meanwhile. */
@NullMarked
package dev.rekindle.testkit.chaos;

import org.jspecify.annotations.NullMarked;
