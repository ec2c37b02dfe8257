package dev.rekindle.sources.generated;

import java.util.List;

/** A table, view, common table or FROM item, as the generator knows it. */
record Relation(String name, List<Column> columns) {
    /** @param type how a table declares it, and empty for anything else */
    record Column(String name, Family family, String type) {}

    Relation called(String alias) {
        return new Relation(alias, columns);
    }
}
