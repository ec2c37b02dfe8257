package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.Template;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * SQL that is run by name.
 *
 * @param sql with {@code :name} for each parameter
 */
public record SavedQuery(String source, String sql, Map<String, Parameter> parameters) implements Spec {
    /** The order in which the parameters are numbered. */
    public List<String> parameterNames() {
        return parameters.keySet().stream().sorted().toList();
    }

    /** With {@code $1}, {@code $2}, … in place of the names. */
    public String numberedSql() {
        return Template.of(sql).withParameters(parameterNames(), this::isList);
    }

    @Override
    public List<Reference> references() {
        return List.of(Reference.queried("source", source));
    }

    @Override
    public void check(String name, Catalog catalog) {
        Parameter.checkAll(parameters);
        try {
            checkPlaceholders(Template.of(sql));
            require(Statement.ofDefinition(numberedSql()).isQuery(), "sql", "It must be a query, not SHOW or EXPLAIN.");
        } catch (RekindleException e) {
            throw new InvalidFieldException("sql", e.getMessage());
        }
    }

    private void checkPlaceholders(Template template) {
        require(!template.hasNumberedParameters(), "sql", "Write :name in place of $n.");
        Set<String> used = new HashSet<>();
        for (Template.Placeholder placeholder : template.placeholders()) {
            String name = placeholder.name();
            used.add(name);
            require(parameters.containsKey(name), "sql", "It uses :" + name + ", which is not among the parameters.");
            require(
                    !isList(name) || placeholder.use() != Template.Use.LIST || template.isWholeList(placeholder),
                    "sql",
                    "The list :" + name + " must stand alone in its in (...).");
        }
        parameters
                .keySet()
                .forEach(name -> require(used.contains(name), "parameters." + name, "The SQL does not use it."));
    }

    private boolean isList(String name) {
        Parameter parameter = parameters.get(name);
        return parameter != null && parameter.list();
    }
}
