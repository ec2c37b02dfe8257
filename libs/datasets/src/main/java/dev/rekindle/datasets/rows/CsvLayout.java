package dev.rekindle.datasets.rows;

import com.google.common.base.Splitter;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;

/**
 * Where a CSV file's header is, and what parts its fields: whichever has the most of the table's names in one row.
 *
 * @param padded a space follows each separator
 * @param above the rows before the header
 */
record CsvLayout(char separator, boolean padded, CsvRecord header, List<CsvRecord> above) {
    static final int LONGEST_FIELD = 4 << 20;

    private static final String SEPARATORS = ",;\t|";
    private static final int ROWS_SEARCHED = 50;
    private static final int CHARS_SEARCHED = 256 << 10;

    static CsvReader.CsvReaderBuilder reader(char separator, boolean padded) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .trimWhitespacesAroundQuotes(padded)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .maxBufferSize(LONGEST_FIELD);
    }

    static CsvLayout of(TextFile file, Names names) throws IOException {
        char[] buffer = new char[CHARS_SEARCHED];
        String start;
        try (Reader text = file.open()) {
            start = new String(buffer, 0, IOUtils.read(text, buffer));
        }
        RowLoader loader = file.loader();
        if (start.isBlank()) {
            throw loader.refusal(0, "It is empty. Even with no rows it needs a header.");
        }
        Character stated = loader.reading.separator();
        CsvLayout best = null;
        long most = 0;
        for (char separator : (stated == null ? SEPARATORS : stated.toString()).toCharArray()) {
            List<CsvRecord> rows = firstRows(start, separator);
            for (int i = 0; i < rows.size(); i++) {
                long known = rows.get(i).getFields().stream()
                        .mapToInt(names::columnOf)
                        .filter(column -> column != Names.NONE)
                        .distinct()
                        .count();
                if (known > most) {
                    most = known;
                    best = new CsvLayout(
                            separator, isPadded(start, rows.get(i), separator), rows.get(i), rows.subList(0, i));
                }
            }
        }
        if (best == null) {
            throw loader.refusal(
                    0,
                    start.indexOf(0) >= 0
                            ? "It has NUL bytes, so it is not CSV, or is UTF-16 with no byte order mark."
                            : "None of its first %d rows is a header with the table's columns: %s."
                                    .formatted(ROWS_SEARCHED, names.listed()));
        }
        return best;
    }

    private static boolean isPadded(String start, CsvRecord header, char separator) {
        String line = start.lines()
                .skip(header.getStartingLineNumber() - 1)
                .findFirst()
                .orElse("");
        List<String> parts = Splitter.on(separator).splitToList(line);
        return parts.size() > 1 && parts.stream().skip(1).allMatch(part -> part.startsWith(" "));
    }

    /** With the wrong separator, or where the start of the file ends, it may soon stop making sense. */
    private static List<CsvRecord> firstRows(String start, char separator) throws IOException {
        List<CsvRecord> rows = new ArrayList<>();
        try (CsvReader<CsvRecord> reader = reader(separator, separator != '\t').ofCsvRecord(start)) {
            reader.stream().limit(ROWS_SEARCHED).forEach(rows::add);
            return rows;
        } catch (CsvParseException e) {
            return rows;
        }
    }
}
