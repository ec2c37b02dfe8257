package dev.rekindle.datasets.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sql.Words;
import java.io.IOException;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps anyone's SQL from naming a file. DuckDB itself refuses all but the dataset's own folder, which it must be able to
 * read. There a query could get around a rule, or see rows that are not published.
 */
final class FileGuard {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> TABLE_FUNCTIONS = Words.of("""
            duckdb_columns duckdb_constraints duckdb_functions duckdb_keywords duckdb_schemas duckdb_tables duckdb_types
            generate_series json_each json_tree pg_timezone_names range repeat repeat_row unnest""");
    /** It binds SQL that it is given as text. */
    private static final String PLANNER = "json_serialize_plan";

    private static final CharMatcher SEPARATOR = CharMatcher.anyOf("/\\");

    private final Predicate<String> isTable;

    FileGuard(Predicate<String> isTable) {
        this.isTable = isTable;
    }

    /** Takes DuckDB's own parse tree, as {@code json_serialize_sql} gives it. */
    void check(String tree) {
        JsonNode root;
        try {
            root = JSON.readTree(tree);
        } catch (IOException tooDeep) {
            throw new RekindleException(ErrorCode.QUERY_REJECTED, "The query is nested too deeply.");
        }
        if (root.path("error_type").asText().equals("parser")) {
            throw new RekindleException(
                    ErrorCode.QUERY_REJECTED,
                    "Parser Error: " + root.path("error_message").asText());
        }
        if (root.path("error").asBoolean() || root.path("statements").size() != 1) {
            throw new RekindleException(
                    ErrorCode.UNSUPPORTED,
                    "A dataset takes SELECT, SHOW and DESCRIBE, and a PIVOT only if it lists its values.");
        }
        visit(root);
    }

    private void visit(JsonNode node) {
        if (node.path("type").asText().equals("TABLE_FUNCTION")) {
            String function = Ascii.toLowerCase(
                    node.path("function").path("function_name").asText());
            require(TABLE_FUNCTIONS.contains(function), "call " + function + "()");
        }
        require(!Ascii.equalsIgnoreCase(node.path("function_name").asText(), PLANNER), "call " + PLANNER + "()");
        if (node.has("table_name")) {
            // DuckDB tries a name that is no table's as a path, with its parts joined by dots.
            String table = node.path("table_name").asText();
            String parts = node.path("catalog_name").asText()
                    + node.path("schema_name").asText();
            require(
                    SEPARATOR.matchesNoneOf(parts) && (SEPARATOR.matchesNoneOf(table) || isTable.test(table)),
                    "name a file");
        }
        node.forEach(this::visit);
    }

    private static void require(boolean allowed, String what) {
        if (!allowed) {
            throw new RekindleException(
                    ErrorCode.ACCESS_DENIED, "SQL on a dataset reads only its tables, so it may not " + what + ".");
        }
    }
}
