package dev.rekindle.access;

import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Model;
import dev.rekindle.catalog.kinds.Selection;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import java.util.List;
import java.util.Map;

/**
 * A request to query a model.
 *
 * @param settings with names in lower case
 */
public record ModelRead(String name, Selection selection, Map<String, String> settings, Freshness freshness) {
    public ModelRead {
        settings = new Query("", "", List.of(), settings).settings();
    }

    /** Allows it, or throws the refusal. A model that the caller may not read looks like none. */
    public Permit permit(Caller login) {
        Caller caller = login.actingAs(settings);
        Entity<Model> model = SavedReads.readable(caller, Kinds.MODEL, name);
        return caller.restrict(
                selection.on(model.spec(), settings),
                freshness,
                Lineage.of(model, caller.catalog())
                        .over(caller.propertiesOf(model.spec().source())),
                model.id(),
                null);
    }

    @Override
    public String toString() {
        return "a read of a model";
    }
}
