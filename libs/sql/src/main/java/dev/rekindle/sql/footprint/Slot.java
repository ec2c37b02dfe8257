package dev.rekindle.sql.footprint;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a FROM item or of a query.
 *
 * @param name null if unknown, in which case it is always counted as used
 * @param term null if nothing is known of its value
 * @param counted false if it stands for any number of columns, as a function's do
 */
record Slot(@Nullable String name, @Nullable Term term, Usage usage, boolean counted) {
    static Slot uncounted() {
        return new Slot(null, null, Usage.certain(), false);
    }

    /** One that is made from these in some unknown way. */
    static Slot opaque(@Nullable String name, List<Slot> inputs) {
        Usage usage = name == null ? Usage.certain() : new Usage();
        inputs.forEach(input -> usage.needs(input.usage()));
        return new Slot(name, null, usage, true);
    }

    static boolean areCounted(List<Slot> slots) {
        return slots.stream().allMatch(Slot::counted);
    }

    /** Gives the first so many new names. Past an uncounted slot, it is unknown which ones lose theirs. */
    static List<Slot> renamed(List<Slot> slots, List<String> names) {
        List<Slot> renamed = new ArrayList<>(slots);
        if (names.size() > slots.size() || !areCounted(slots.subList(0, names.size()))) {
            slots.forEach(slot -> slot.usage().use());
            renamed = new ArrayList<>(Lists.transform(names, name -> opaque(name, List.of())));
            renamed.add(uncounted());
            return renamed;
        }
        for (int i = 0; i < names.size(); i++) {
            renamed.set(i, slots.get(i).named(names.get(i)));
        }
        return renamed;
    }

    Slot named(String newName) {
        return new Slot(newName, term, usage, counted);
    }

    Slot withTerm(@Nullable Term newTerm) {
        return new Slot(name, newTerm, usage, counted);
    }
}
