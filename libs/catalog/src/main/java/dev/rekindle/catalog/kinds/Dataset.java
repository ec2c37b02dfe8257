package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.rekindle.catalog.ByteSize;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.query.Mode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Data that Rekindle keeps, and that is queried by its name like a source. {@code docs/datasets.md} describes each field.
 *
 * @param tables those that take pushes. Others are made by whatever loads them.
 * @param quota the most that its files may take
 */
public record Dataset(
        Map<String, Table> tables,
        @Nullable ByteSize quota,
        @Nullable Duration stalenessBound,
        @Nullable Duration queryTimeout,
        @Nullable Integer poolSize,
        @Nullable Mode mode)
        implements Spec {
    private static final int MAX_TABLES = 1_000;
    private static final Pattern REQUIRED = Pattern.compile("(?i) not null$");

    /** {@code columns} gives each one's type, which may end in {@code not null}. */
    public record Table(Map<String, String> columns, List<String> key) {
        public TableShape shape() {
            List<TableShape.Field> fields = new ArrayList<>();
            columns.forEach((name, text) -> fields.add(field(name, text)));
            return new TableShape(fields, key);
        }

        private static TableShape.Field field(String name, String text) {
            String bare = REQUIRED.matcher(text).replaceFirst("");
            // PostgreSQL's float has 64 bits, and DuckDB's 32.
            ColumnType type = ColumnType.parse(Ascii.equalsIgnoreCase(bare.strip(), "float") ? "double" : bare)
                    .orElseThrow(() -> new IllegalArgumentException(
                            "Column %s has no type that a dataset can hold. They are %s, with a precision of up to 38."
                                    .formatted(Ascii.truncate(name, 128, "..."), ColumnType.NAMES)));
            return new TableShape.Field(name, type, bare.length() < text.length());
        }
    }

    /** Of the tables that it declares. */
    public Map<String, TableShape> shapes() {
        return ImmutableMap.copyOf(Maps.transformValues(tables, Table::shape));
    }

    @Override
    public void check(String name, Catalog catalog) {
        SourceSpec.requireName(name);
        require(catalog.find(Kinds.SOURCE, name).isEmpty(), "name", "A source has that name.");
        SourceSpec.requireLength("stalenessBound", stalenessBound, SourceSpec.MIN_BOUND);
        SourceSpec.requireLength("queryTimeout", queryTimeout, Duration.ofMillis(1));
        require(poolSize == null || poolSize > 0, "poolSize", "It must be at least 1.");
        require(tables.size() <= MAX_TABLES, "tables", "There may be up to 1000.");
        Set<String> seen = new HashSet<>();
        tables.forEach((table, declared) -> {
            require(TableShape.isName(table), "tables", TableShape.NAME_RULE);
            require(
                    seen.add(Ascii.toLowerCase(table)),
                    "tables." + table,
                    "Another has that name in other letter case.");
            try {
                declared.shape();
            } catch (IllegalArgumentException e) {
                throw new InvalidFieldException("tables." + table, String.valueOf(e.getMessage()));
            }
        });
    }
}
