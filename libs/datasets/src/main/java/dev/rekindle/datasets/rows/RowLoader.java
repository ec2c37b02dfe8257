package dev.rekindle.datasets.rows;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.TableShape;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a file's rows value by value, as text. A column that is given nothing is NULL. */
final class RowLoader {
    private static final int CELL_BYTES = 16;
    private static final int QUOTED = 60;

    final TableShape shape;
    final Reading reading;

    private final Cell[] cells;
    private final Batches batches;
    private final Findings findings;
    private final Allowance allowance;
    private NumberText numbers;
    private TimeText times;
    private String file;
    private long line;
    private long size;
    private @Nullable BadRow fault;

    RowLoader(TableShape shape, Reading reading, Batches batches, Findings findings, Allowance allowance) {
        this.shape = shape;
        this.reading = reading;
        this.batches = batches;
        this.findings = findings;
        this.allowance = allowance;
        cells = shape.columns().stream().map(Cell::new).toArray(Cell[]::new);
        numbers = NumberText.of(reading.decimal());
        times = new TimeText(reading.dates(), false, reading.zone());
        file = reading.file();
    }

    void follow(NumberText found, TimeText order) {
        numbers = found;
        times = order;
    }

    /** The file that the following rows came from. */
    void from(String origin) {
        file = Findings.shortened(origin, 300);
    }

    void begin(long at) {
        line = at;
        size = 0;
        fault = null;
        for (Cell cell : cells) {
            cell.present = false;
        }
    }

    void at(long origin) {
        line = origin;
    }

    ColumnType.Kind kindOf(int column) {
        return cells[column].column.type().kind();
    }

    /** For text as its writer's locale may have shaped it. */
    void set(int column, char[] text, int offset, int length) {
        set(cells[column], text, offset, length, numbers);
    }

    /** {@code typed} says that it was a number or another typed value, and has been written out in the plain way. */
    void set(int column, String text, boolean typed) {
        set(cells[column], text.toCharArray(), 0, text.length(), typed ? NumberText.PLAIN : numbers);
    }

    /** The row's first fault stands. */
    void reject(@Nullable String column, String message) {
        if (fault == null) {
            fault = new BadRow(file, line, column == null ? null : Findings.shortened(column, 128), message);
        }
    }

    /** Whether the row so far is good, and has a value that is more than text. */
    boolean looksLikeData() {
        return fault == null && Stream.of(cells).anyMatch(cell -> cell.present && !cell.isText());
    }

    void end() {
        allowance.spend(size + cells.length);
        for (Cell cell : cells) {
            if (!cell.present && cell.column.required()) {
                reject(cell.column.name(), "A value is required.");
            }
        }
        if (fault == null) {
            batches.add(cells, file, line, size + (long) CELL_BYTES * cells.length);
        } else {
            findings.add(fault);
            if (findings.areEnough()) {
                throw findings.refusal();
            }
        }
    }

    /** Refuses the whole file. A line of 0 is left out. */
    RekindleException refusal(long at, String message) {
        return new RekindleException(ErrorCode.BAD_DATA, reading.file() + (at > 0 ? ":" + at : "") + ": " + message);
    }

    private void set(Cell cell, char[] text, int offset, int length, NumberText style) {
        size += length;
        try {
            if (length > CsvLayout.LONGEST_FIELD) {
                throw new BadValueException("has over %d characters.".formatted(CsvLayout.LONGEST_FIELD));
            }
            cell.read(text, offset, length, style, times);
        } catch (BadValueException e) {
            String value = Findings.shortened(new String(text, offset, Math.min(length, QUOTED + 1)), QUOTED);
            String message = "\"" + value + "\" " + e.getMessage();
            if (e.ofWholeFile) {
                throw new RekindleException(
                        ErrorCode.BAD_DATA, new BadRow(file, line, cell.column.name(), message).toString());
            }
            reject(cell.column.name(), message);
        }
    }
}
