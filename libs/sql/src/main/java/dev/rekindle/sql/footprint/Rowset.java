package dev.rekindle.sql.footprint;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A FROM item or a query, with its names resolved.
 *
 * @param slots what {@code *} stands for
 * @param qualified what {@code name.column} can reach
 * @param facts true of each of its rows, with the variables that it does not expose standing for some rows behind it
 * @param narrowing must be called once, with a condition that a row has to meet to have any bearing on the answer. It
 *     passes down to each table whatever of that still holds there.
 */
record Rowset(List<Slot> slots, List<Qualified> qualified, Condition facts, Consumer<Condition> narrowing) {
    /** @param schema only for a relation that goes by its own name */
    record Qualified(@Nullable String schema, String name, List<Slot> slots) {}

    static Rowset withoutTables(List<Slot> slots) {
        return new Rowset(slots, List.of(), Condition.always(), needed -> {});
    }

    void narrow(Condition needed) {
        narrowing.accept(needed);
    }

    Rowset called(@Nullable String schema, String name, List<String> columns) {
        List<Slot> renamed = Slot.renamed(slots, columns);
        return new Rowset(renamed, List.of(new Qualified(schema, name, renamed)), facts, narrowing);
    }

    /** The same rows, of which everything is read and nothing is known. */
    Rowset sealed() {
        slots.forEach(slot -> slot.usage().use());
        List<Slot> opaque = slots.stream().map(slot -> slot.withTerm(null)).toList();
        return new Rowset(opaque, List.of(), Condition.always(), needed -> narrow(Condition.always()));
    }
}
