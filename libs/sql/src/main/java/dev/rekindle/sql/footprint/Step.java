package dev.rekindle.sql.footprint;

import dev.rekindle.core.value.Domain;
import org.jspecify.annotations.Nullable;

/** A function of a date or a time. */
sealed interface Step permits CalendarStep, Step.ChangeOfScale {
    /** At least the inputs whose outputs are in the domain. */
    Domain inputsFor(Domain outputs, Zones zones);

    /**
     * From an instant to its local time, or back.
     *
     * @param zone its name, or null for the caller's
     */
    record ChangeOfScale(@Nullable String zone) implements Step {
        @Override
        public Domain inputsFor(Domain outputs, Zones zones) {
            return zones.onTheOtherScale(outputs, zone);
        }
    }
}
