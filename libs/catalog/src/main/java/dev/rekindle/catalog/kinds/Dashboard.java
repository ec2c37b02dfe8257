package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import dev.rekindle.core.RekindleException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Saved queries that are granted, fetched and warmed as one.
 *
 * @param parameters all that a viewer can choose; each goes to the queries that have a parameter of its name
 */
public record Dashboard(Map<String, Parameter> parameters, List<Tile> tiles) implements Spec {
    public static final int MAX_TILES = 100;

    /**
     * One query on a dashboard.
     *
     * @param name its query's, unless it is given
     * @param values of the query's parameters, which no viewer can change
     */
    public record Tile(@Nullable String name, String query, Map<String, List<String>> values) {
        public String nameOrQuery() {
            return name == null ? query : name;
        }
    }

    @Override
    public List<Reference> references() {
        return IntStream.range(0, tiles.size())
                .mapToObj(i -> new Reference(
                        "tiles[" + i + "].query", Kinds.QUERY.id(tiles.get(i).query())))
                .toList();
    }

    @Override
    public void check(String name, Catalog catalog) {
        Parameter.checkAll(parameters);
        require(!tiles.isEmpty() && tiles.size() <= MAX_TILES, "tiles", "Give from 1 to " + MAX_TILES + " tiles.");
        Set<String> names = new HashSet<>();
        for (int i = 0; i < tiles.size(); i++) {
            Tile tile = tiles.get(i);
            String field = "tiles[" + i + "]";
            require(names.add(tile.nameOrQuery()), field + ".name", "Another tile has this name.");
            catalog.find(Kinds.QUERY, tile.query()).ifPresent(query -> checkTile(field, tile, query.spec()));
        }
    }

    private void checkTile(String field, Tile tile, SavedQuery query) {
        tile.values()
                .keySet()
                .forEach(name -> require(
                        query.parameters().containsKey(name),
                        field + ".values." + name,
                        "The query has no such parameter."));
        query.parameters().forEach((name, own) -> {
            Parameter shared = tile.values().containsKey(name) ? null : parameters.get(name);
            require(
                    shared == null || (shared.type() == own.type() && (own.list() || !shared.list())),
                    "parameters." + name,
                    "Its type is not the one that the query " + tile.query() + " takes.");
            try {
                if (shared == null || !shared.required()) {
                    own.accept(name, shared == null ? tile.values().get(name) : shared.fallback());
                }
            } catch (RekindleException e) {
                throw new InvalidFieldException(field, e.getMessage());
            }
        });
    }
}
