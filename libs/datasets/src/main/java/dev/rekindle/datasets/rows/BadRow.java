package dev.rekindle.datasets.rows;

import org.jspecify.annotations.Nullable;

/** {@code line} counts rows where the format has no lines. */
public record BadRow(String file, long line, @Nullable String column, String message) {
    @Override
    public String toString() {
        return file + ":" + line + ": " + (column == null ? "" : column + ": ") + message;
    }
}
