package dev.rekindle.core.dataset;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The columns of a dataset's table. Names keep their letter case, but are matched without it, as DuckDB matches them.
 *
 * @param key the columns that tell rows apart, which are required; empty if it has none
 */
public record TableShape(List<Field> columns, List<String> key) {
    public static final int MAX_COLUMNS = 1_600;
    public static final String NAME_RULE =
            "A name has 1 to 128 characters, none of them invisible, and no space at either end.";

    private static final Pattern NAME =
            Pattern.compile("(?!\\p{Z})[^\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]{1,128}(?<!\\p{Z})");

    /** A column. One that is required holds no NULL. */
    public record Field(String name, ColumnType type, boolean required) {}

    /** Throws {@link IllegalArgumentException}, with a sentence for the user, if these make no table. */
    public TableShape {
        Preconditions.checkArgument(
                !columns.isEmpty() && columns.size() <= MAX_COLUMNS, "A table has 1 to %s columns.", MAX_COLUMNS);
        Map<String, String> spellings = new HashMap<>();
        for (Field column : columns) {
            Preconditions.checkArgument(isName(column.name()), NAME_RULE);
            Preconditions.checkArgument(
                    spellings.put(Ascii.toLowerCase(column.name()), column.name()) == null,
                    "Two columns are named %s.",
                    column.name());
        }
        Set<String> spelt = new LinkedHashSet<>();
        for (String name : key) {
            String spelling = spellings.get(Ascii.toLowerCase(name));
            if (spelling == null || !spelt.add(spelling)) {
                throw new IllegalArgumentException("The key names %s %s."
                        .formatted(name, spelling == null ? "but there is no such column" : "twice"));
            }
        }
        key = List.copyOf(spelt);
        columns = columns.stream()
                .map(column -> spelt.contains(column.name()) ? new Field(column.name(), column.type(), true) : column)
                .toList();
    }

    /** Whether a table or a column may be called this. */
    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    public Optional<Field> column(String name) {
        return columns.stream()
                .filter(column -> Ascii.equalsIgnoreCase(column.name(), name))
                .findFirst();
    }

    public List<String> names() {
        return columns.stream().map(Field::name).toList();
    }

    public TableShape withKey(List<String> other) {
        return new TableShape(columns, other);
    }

    /** Whether a file of the one is a file of the other. */
    public boolean storesLike(TableShape other) {
        return names().equals(other.names())
                && Lists.transform(columns, Field::type).equals(Lists.transform(other.columns, Field::type));
    }
}
