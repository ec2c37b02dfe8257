package dev.rekindle.sources.jdbc;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Strings;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.dialect.Named;
import dev.rekindle.sql.dialect.Translation;
import dev.rekindle.sql.tree.From;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the relations and functions in DuckDB's own parse tree of a query. */
final class DuckDbTree {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Named UNREAD = new Named(List.of(), List.of(), Set.of(Named.UNFOLLOWED), false);
    /** They are parsed as columns, and become calls if there is no such column. */
    private static final Set<String> CLOCKS =
            Words.of("current_date current_time current_timestamp localtime localtimestamp");

    private final Set<From.Named> relations = new LinkedHashSet<>();
    private final Set<String> commonTables = new HashSet<>();
    private final Set<String> functions = new HashSet<>();

    private DuckDbTree() {}

    /** For what {@code json_serialize_sql} gives. */
    static Named read(String json) {
        JsonNode root;
        try {
            root = JSON.readTree(json);
        } catch (JsonProcessingException tooDeep) {
            return UNREAD;
        }
        if (root.path("error").asBoolean() || root.path("statements").size() != 1) {
            return UNREAD;
        }
        DuckDbTree tree = new DuckDbTree();
        tree.visit(root);
        Predicate<From.Named> mayBeCommon = name -> name.schema() == null && tree.commonTables.contains(name.name());
        return new Named(
                tree.relations.stream().filter(mayBeCommon.negate()).toList(),
                tree.relations.stream().filter(mayBeCommon).toList(),
                tree.functions,
                true);
    }

    private void visit(JsonNode node) {
        String type = node.path("type").asText();
        if (type.equals("BASE_TABLE")) {
            relations.add(new From.Named(
                    Strings.emptyToNull(node.path("schema_name").asText()),
                    Translation.folded(node.path("table_name").asText()),
                    false));
        } else if (type.equals("SHOW_REF") || node.has("at_clause")) {
            functions.add(Named.UNFOLLOWED);
        } else if (type.equals("COLUMN_REF")
                && CLOCKS.contains(
                        Translation.folded(node.path("column_names").path(0).asText()))) {
            functions.add("now");
        }
        if (node.has("function_name")) {
            functions.add(Translation.folded(node.path("function_name").asText()));
        }
        if (node.has("sample")) {
            functions.add("random");
        }
        node.path("cte_map")
                .path("map")
                .forEach(table ->
                        commonTables.add(Translation.folded(table.path("key").asText())));
        node.forEach(this::visit);
    }
}
