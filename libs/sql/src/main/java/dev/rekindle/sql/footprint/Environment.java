package dev.rekindle.sql.footprint;

import dev.rekindle.sql.tree.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names in force at one place in a text. */
record Environment(Text text, @Nullable Scope scope, Map<String, Supplier<Rowset>> commonTables) {
    static Environment atTheTopOf(Text text) {
        return new Environment(text, null, Map.of());
    }

    Derivation derivation() {
        return text.derivation();
    }

    /** With one more level, made of these FROM items. */
    Environment seeing(List<Rowset> items) {
        return new Environment(text, new Scope(scope, items), commonTables);
    }

    /** A common table is analysed anew at each use, since each can need other rows of it. */
    Environment with(Select.With with) {
        Map<String, Supplier<Rowset>> all = new HashMap<>(commonTables);
        Environment complete = new Environment(text, scope, all);
        for (Select.CommonTable table : with.tables()) {
            derivation().countWork(all.size());
            Environment visible = with.recursive() ? complete : new Environment(text, scope, Map.copyOf(all));
            all.put(table.name(), new Expansion(table, visible));
        }
        return complete;
    }

    private static final class Expansion implements Supplier<Rowset> {
        private final Select.CommonTable table;
        private final Environment environment;
        private boolean underWay;
        private boolean recurses;

        Expansion(Select.CommonTable table, Environment environment) {
            this.table = table;
            this.environment = environment;
        }

        /** A row that a filter outside rejects can still lead to others, so nothing passes into a recursive one. */
        @Override
        public Rowset get() {
            Rowset rows;
            if (underWay) {
                recurses = true;
                rows = Rowset.withoutTables(List.of(Slot.uncounted()));
            } else {
                underWay = true;
                rows = Selects.bind(table.select(), environment);
                underWay = false;
            }
            return (recurses ? rows.sealed() : rows).called(null, table.name(), table.columns());
        }
    }
}
