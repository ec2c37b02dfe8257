package dev.rekindle.datasets.rows;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.datasets.rows.Reading.DateOrder;
import dev.rekindle.datasets.rows.Reading.DecimalMark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads CSV, as programs write it and as spreadsheets save it. */
final class CsvRows {
    private static final int ORIGIN_FIELDS = 2;
    private static final long MAX_LINE = 1L << 39;

    private final TextFile file;
    private final RowLoader loader;
    private final CsvLayout layout;
    private final int[] columns;
    private final int first;
    private long line;

    private CsvRows(TextFile file) throws IOException {
        this.file = file;
        loader = file.loader();
        Names names = new Names(loader);
        layout = CsvLayout.of(file, names);
        first = loader.reading.origins() ? ORIGIN_FIELDS : 0;
        List<String> header = layout.header().getFields();
        columns = names.columnsOf(
                header.subList(Math.min(first, header.size()), header.size()),
                layout.header().getStartingLineNumber());
    }

    static void read(TextFile file) throws IOException {
        try {
            new CsvRows(file).read();
        } catch (IOException | UncheckedIOException e) {
            file.blameEncoding(e);
            throw e;
        }
    }

    private void read() throws IOException {
        if (!loader.reading.origins()) {
            Survey survey = new Survey();
            scan(survey);
            survey.conclude();
        }
        layout.above().forEach(this::requireTitle);
        scan(new Loading());
    }

    /** A file that has been sorted along with its header has rows above that. */
    private void requireTitle(CsvRecord row) {
        if (row.getFieldCount() == first + columns.length) {
            loader.begin(row.getStartingLineNumber());
            for (int i = 0; i < columns.length; i++) {
                if (columns[i] != Names.NONE) {
                    loader.set(columns[i], row.getField(first + i), false);
                }
            }
            if (loader.looksLikeData()) {
                throw loader.refusal(
                        row.getStartingLineNumber(),
                        "This row is above the header, which is on line %d."
                                .formatted(layout.header().getStartingLineNumber()));
            }
        }
    }

    private void scan(Pass pass) throws IOException {
        try (CsvReader<Boolean> rows =
                CsvLayout.reader(layout.separator(), layout.padded()).build(pass, file.open())) {
            var remaining = rows.iterator();
            while (pass.wantsMore() && remaining.hasNext()) {
                remaining.next();
            }
        } catch (CsvParseException e) {
            file.blameEncoding(e);
            if (e.getCause() instanceof RekindleException refused) {
                throw refused;
            }
            if (e.getCause() != null && !(e.getCause() instanceof CsvParseException)) {
                throw e;
            }
            throw loader.refusal(
                    line,
                    "A quote is not closed, text follows a closing quote, or a field has over %d characters."
                            .formatted(CsvLayout.LONGEST_FIELD));
        }
    }

    /** Goes over the fields below the header. */
    private abstract class Pass extends AbstractBaseCsvCallbackHandler<Boolean> {
        private boolean below;

        abstract void field(int index, char[] text, int offset, int length, boolean quoted);

        void startRow() {}

        void endRow(int fields) {}

        boolean wantsMore() {
            return true;
        }

        @Override
        protected void handleBegin(long at) {
            line = at;
            below = at > layout.header().getStartingLineNumber();
            startRow();
        }

        @Override
        protected void handleField(int index, char[] text, int offset, int length, boolean quoted) {
            if (below) {
                int pad = layout.padded() && index > 0 && !quoted && length > 0 && text[offset] == ' ' ? 1 : 0;
                field(index - first, text, offset + pad, length - pad, quoted);
            }
        }

        @Override
        protected Boolean buildRecord() {
            if (below) {
                endRow(getFieldCount() - first);
            }
            return true;
        }
    }

    /** Reads on until values have shown the decimal mark and the order of days and months, or cannot matter. */
    private final class Survey extends Pass {
        private static final Set<ColumnType.Kind> NUMBERS =
                EnumSet.range(ColumnType.Kind.SMALLINT, ColumnType.Kind.DOUBLE);
        private static final Set<ColumnType.Kind> DATES =
                EnumSet.of(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP, ColumnType.Kind.TIMESTAMPTZ);

        private final Set<Integer> undated = new HashSet<>();
        private boolean wantsMark;
        private @Nullable DecimalMark mark;
        private @Nullable DateOrder order;

        Survey() {
            IntStream.of(columns).filter(column -> column != Names.NONE).forEach(column -> {
                wantsMark |= loader.reading.decimal() == null && NUMBERS.contains(loader.kindOf(column));
                if (loader.reading.dates() == null && DATES.contains(loader.kindOf(column))) {
                    undated.add(column);
                }
            });
        }

        @Override
        boolean wantsMore() {
            return wantsMark || !undated.isEmpty();
        }

        @Override
        void field(int index, char[] text, int offset, int length, boolean quoted) {
            if (index >= columns.length || columns[index] == Names.NONE || length == 0) {
                return;
            }
            if (wantsMark && NUMBERS.contains(loader.kindOf(columns[index]))) {
                mark = NumberText.evidenceIn(new String(text, offset, length));
                wantsMark = mark == null;
            } else if (undated.contains(columns[index])) {
                String date = new String(text, offset, length);
                if (TimeText.needsOrder(date)) {
                    order = TimeText.evidenceIn(date);
                    undated.removeIf(column -> order != null);
                } else if (Character.isDigit(date.charAt(0))) {
                    undated.remove(columns[index]);
                }
            }
        }

        void conclude() {
            Reading reading = loader.reading;
            NumberText.Style unseen = layout.separator() == ',' && columns.length > 1
                    ? NumberText.Style.LIKELY
                    : NumberText.Style.UNKNOWN;
            NumberText found = mark == null
                    ? new NumberText(unseen, DecimalMark.POINT)
                    : new NumberText(NumberText.Style.SEEN, mark);
            loader.follow(
                    reading.decimal() == null ? found : NumberText.of(reading.decimal()),
                    new TimeText(order == null ? reading.dates() : order, order != null, reading.zone()));
        }
    }

    private final class Loading extends Pass {
        private final @Nullable String nullText = loader.reading.nullText();
        /** Fields up to the last that has a name, which every row must have. */
        private final int named = IntStream.range(0, columns.length)
                        .filter(i -> !isUnnamed(i))
                        .max()
                        .orElse(0)
                + 1;

        private boolean blank;
        private boolean surplus;

        @Override
        void startRow() {
            loader.begin(line);
            blank = true;
            surplus = false;
        }

        @Override
        void field(int index, char[] text, int offset, int length, boolean quoted) {
            if (index < 0) {
                origin(index, text, offset, length);
            } else if (index >= columns.length || columns[index] == Names.NONE) {
                boolean filled = !isBlank(text, offset, length);
                blank &= !filled;
                surplus |= filled && isUnnamed(index);
            } else if (quoted || length > 0) {
                blank = blank && isBlank(text, offset, length);
                if (quoted || nullText == null || !nullText.contentEquals(CharBuffer.wrap(text, offset, length))) {
                    loader.set(columns[index], text, offset, length);
                }
            }
        }

        /** A row of the wrong length has its values in the wrong columns, so that is its fault whatever they are. */
        @Override
        void endRow(int fields) {
            if (blank) {
                return;
            }
            if (surplus || fields < named || fields > columns.length) {
                loader.begin(line);
                loader.reject(
                        null,
                        fields == columns.length
                                ? "It has a value in a column that has no name."
                                : "It has %d fields, and the header has %d.".formatted(fields, columns.length));
            }
            loader.end();
        }

        private void origin(int index, char[] text, int offset, int length) {
            blank = false;
            if (length > 0 && index == -ORIGIN_FIELDS) {
                loader.from(new String(text, offset, length));
            } else if (length > 0) {
                long at = NumberText.PLAIN.quickly(text, offset, offset + length, 0);
                loader.at(at > 0 && at < MAX_LINE ? at : line);
            }
        }

        private boolean isUnnamed(int index) {
            return index >= columns.length
                    || layout.header().getField(first + index).isBlank();
        }

        private static boolean isBlank(char[] text, int offset, int length) {
            for (int at = offset; at < offset + length; at++) {
                if (text[at] > ' ') {
                    return false;
                }
            }
            return true;
        }
    }
}
