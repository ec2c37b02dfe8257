package dev.rekindle.datasets.rows;

import com.google.common.base.CharMatcher;
import dev.rekindle.core.dataset.TableShape;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Matches the names in a file to a table's columns, whatever their letter case and the marks between their words. */
final class Names {
    static final int NONE = -1;

    private static final CharMatcher BETWEEN_WORDS = CharMatcher.whitespace().or(CharMatcher.anyOf("_-"));
    private static final int LONGEST = 300;

    private final RowLoader loader;
    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Integer> loose = new HashMap<>();

    Names(RowLoader loader) {
        this.loader = loader;
        List<String> names = loader.shape.names();
        for (int column = 0; column < names.size(); column++) {
            exact.put(names.get(column), column);
            loose.merge(folded(names.get(column)), column, (one, other) -> NONE);
        }
    }

    int columnOf(String name) {
        Integer column = exact.get(name);
        return column != null ? column : name.length() > LONGEST ? NONE : loose.getOrDefault(folded(name), NONE);
    }

    /** The column of each name in a header, or {@link #NONE}. It refuses a header that is not the table's. */
    int[] columnsOf(List<String> header, long line) {
        int[] columns = header.stream().mapToInt(this::columnOf).toArray();
        Set<Integer> seen = new HashSet<>();
        for (int i = 0; i < columns.length; i++) {
            String name = Findings.shortened(header.get(i).strip(), 80);
            if (columns[i] != NONE && !seen.add(columns[i])) {
                throw loader.refusal(line, "Two of its columns are named \"%s\".".formatted(name));
            }
            if (columns[i] == NONE && !name.isEmpty() && !loader.reading.ignoreExtra()) {
                throw loader.refusal(line, "\"%s\": %s".formatted(name, unknown()));
            }
        }
        for (int column = 0; column < loader.shape.columns().size(); column++) {
            TableShape.Field field = loader.shape.columns().get(column);
            if (!seen.contains(column) && (field.required() || !loader.reading.allowMissing())) {
                throw loader.refusal(
                        line,
                        "It has no column %s.%s"
                                .formatted(
                                        field.name(),
                                        field.required() ? "" : " To have it NULL, set the option \"allow-missing\"."));
            }
        }
        return columns;
    }

    String unknown() {
        return "The table has no such column, only %s. To leave it out, set the option \"ignore-extra\"."
                .formatted(listed());
    }

    String listed() {
        return Findings.shortened(String.join(", ", loader.shape.names()), 300);
    }

    private static String folded(String name) {
        return BETWEEN_WORDS
                .removeFrom(Normalizer.normalize(name, Normalizer.Form.NFC))
                .toLowerCase(Locale.ROOT);
    }
}
