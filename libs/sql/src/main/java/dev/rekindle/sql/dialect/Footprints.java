package dev.rekindle.sql.dialect;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.dialect.Dictionary.Relation;
import dev.rekindle.sql.dialect.Dictionary.Storage;
import dev.rekindle.sql.footprint.Catalog;
import dev.rekindle.sql.footprint.Shape;
import dev.rekindle.sql.tree.NotFollowedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Narrows what a query reaches to the columns and rows that it reads. Whatever its model does not account for is read whole. */
public final class Footprints {
    private Footprints() {}

    /** For SQL that has its parameters written in. */
    public static List<TableRead> of(String sql, Reach reach, Dictionary dictionary) {
        List<TableRead> reads = new ArrayList<>(narrowed(sql, dictionary));
        Set<TableName> accounted = reads.stream().map(TableRead::table).collect(Collectors.toSet());
        Set<TableName> whole = new LinkedHashSet<>();
        Deque<Relation> children = new ArrayDeque<>(reach.relations());
        Set<TableName> parents = new LinkedHashSet<>();
        for (Relation child = children.poll(); child != null; child = children.poll()) {
            for (TableName parent : child.parents()) {
                if (parents.add(parent)) {
                    List<Relation> found = dictionary.find(parent.schema(), parent.name());
                    children.addAll(found);
                    whole.add(found.isEmpty() ? TableName.ANY : parent);
                }
            }
        }
        reach.relations().stream()
                .map(Relation::name)
                .filter(name -> !accounted.contains(name))
                .forEach(whole::add);
        if (!reach.isClosed()) {
            whole.add(TableName.ANY);
        }
        reads.removeIf(read -> whole.contains(read.table()));
        whole.forEach(table -> reads.add(TableRead.whole(table)));
        return reads;
    }

    private static List<TableRead> narrowed(String sql, Dictionary dictionary) {
        try {
            if (dictionary.dialect() == Dialect.UNKNOWN) {
                return List.of();
            }
            List<Token> model = exact(sql, dictionary.dialect()).tokens();
            return Shape.of(model, new Modelled(dictionary)).readsByLiterals(model);
        } catch (NotFollowedException obstacle) {
            return List.of();
        }
    }

    private static Translation exact(String sql, Dialect dialect) {
        Translation model = Translation.of(sql, dialect);
        if (!model.isExact()) {
            throw new NotFollowedException("syntax that has no exact model");
        }
        return model;
    }

    /** There are no roles, so a view's "role" numbers its schema, where the names in it are looked for first. */
    private static final class Modelled implements Catalog {
        private final Dictionary dictionary;
        private final List<String> schemas = new ArrayList<>();

        Modelled(Dictionary dictionary) {
            this.dictionary = dictionary;
        }

        @Override
        public Dialect dialect() {
            return dictionary.dialect();
        }

        @Override
        public Catalog.@Nullable Relation relation(@Nullable String schema, String name, long role) {
            List<Dictionary.Relation> found =
                    dictionary.resolve(schema, name, role == CALLER ? null : schemas.get((int) role - 1));
            if (found.size() != 1) {
                return null;
            }
            Dictionary.Relation relation = found.get(0);
            if (relation.definition() == null) {
                return relation.storage() == Storage.TABLE
                        ? new Table(relation.name(), List.of(), relation.columns(), List.of(), null, false)
                        : null;
            }
            String query = exact(relation.definition(), dialect()).text();
            String names = relation.columns().stream()
                    .map(column -> Quoting.name(Translation.folded(column.name()), Dialect.POSTGRESQL))
                    .collect(Collectors.joining(", "));
            schemas.add(relation.name().schema());
            return new View(
                    relation.name(),
                    relation.renames() ? "select * from (" + query + ") v(" + names + ")" : query,
                    schemas.size());
        }

        @Override
        public @Nullable Routine function(String name) {
            return switch (dictionary.function(name)) {
                case SCALAR -> new Routine(false, false, false);
                case AGGREGATE -> new Routine(false, true, false);
                default -> null;
            };
        }

        @Override
        public boolean isBuiltInOperator(String symbol) {
            return true;
        }
    }
}
