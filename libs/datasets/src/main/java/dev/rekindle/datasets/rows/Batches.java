package dev.rekindle.datasets.rows;

import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.Duck;
import dev.rekindle.datasets.Duplicates;
import dev.rekindle.datasets.Stager;
import dev.rekindle.datasets.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Gathers good rows in DuckDB, and stages them a file at a time once their keys have been checked. */
final class Batches implements AutoCloseable {
    private static final int MAX_ROWS = 5 * Table.USUAL_ROW_GROUP;
    private static final long MAX_BYTES = 48L << 20;
    private static final int LINE_BITS = 40;
    /** Where a row came from. No column's name starts with a space. */
    private static final String PLACE = Duck.quoted(" place");

    private final Duck duck;
    private final Stager stager;
    private final TableShape shape;
    private final Findings findings;
    private final List<String> files = new ArrayList<>();
    private @Nullable DuckDBAppender appender;
    private Table staged;
    private int rows;
    private long bytes;

    Batches(Duck duck, Stager stager, TableShape shape, Findings findings) {
        this.duck = duck;
        this.stager = stager;
        this.shape = shape;
        this.findings = findings;
        staged = Table.empty(shape);
    }

    Table staged() {
        return staged;
    }

    /** {@code size} is roughly what the row takes in memory. */
    void add(Cell[] cells, String file, long line, long size) {
        try {
            DuckDBAppender row = appender == null ? begin() : appender;
            if (files.isEmpty() || !files.get(files.size() - 1).equals(file)) {
                files.add(file);
                bytes += 2L * file.length();
            }
            row.beginRow();
            for (Cell cell : cells) {
                cell.appendTo(row);
            }
            row.append(((long) (files.size() - 1) << LINE_BITS) | line).endRow();
        } catch (SQLException e) {
            throw duck.failure(e);
        }
        bytes += size;
        if (++rows == MAX_ROWS || bytes >= MAX_BYTES) {
            flush();
        }
    }

    void flush() {
        if (appender == null) {
            return;
        }
        close();
        if (!shape.key().isEmpty()) {
            removeRepeatedKeys();
        }
        if (findings.allowStaging()) {
            staged = staged.plus(stager.stageWhole(shape, "SELECT * EXCLUDE (" + PLACE + ") FROM batch"));
        }
        duck.execute("DROP TABLE batch");
        files.clear();
        rows = 0;
        bytes = 0;
    }

    @Override
    public void close() {
        DuckDBAppender open = appender;
        appender = null;
        try {
            if (open != null) {
                // Closing would hide a failure to write the last rows.
                try (open) {
                    open.flush();
                }
            }
        } catch (SQLException e) {
            throw duck.failure(e);
        }
    }

    private DuckDBAppender begin() throws SQLException {
        duck.execute("CREATE TEMP TABLE batch (%s, %s bigint)".formatted(Duck.definitions(shape), PLACE));
        appender = duck.connection().createAppender("temp", "main", "batch");
        return appender;
    }

    /** The first row with a key stands, and the others are bad. */
    private void removeRepeatedKeys() {
        String key = Duck.quoted(shape.key());
        if (duck.query("SELECT 1 FROM batch GROUP BY %s HAVING count(*) > 1 LIMIT 1".formatted(key), row -> true)
                .isEmpty()) {
            return;
        }
        String window = "OVER (PARTITION BY %s ORDER BY %s)".formatted(key, PLACE);
        duck.forEach(
                "SELECT %1$s, first_value(%1$s) %2$s, %3$s FROM batch QUALIFY row_number() %2$s > 1 ORDER BY 1"
                        .formatted(PLACE, window, Duplicates.keyText(shape)),
                row -> {
                    long place = row.getLong(1);
                    long first = row.getLong(2);
                    String message = "The key %s is also at %s:%d."
                            .formatted(Findings.shortened(row.getString(3), 200), fileOf(first), lineOf(first));
                    findings.add(new BadRow(fileOf(place), lineOf(place), null, message));
                    return true;
                });
        duck.execute("CREATE OR REPLACE TEMP TABLE batch AS FROM batch QUALIFY row_number() %s = 1 ORDER BY %s"
                .formatted(window, PLACE));
    }

    private String fileOf(long place) {
        return files.get((int) (place >>> LINE_BITS));
    }

    private static long lineOf(long place) {
        return place & ((1L << LINE_BITS) - 1);
    }
}
