package dev.rekindle.datasets.rows;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.Duck;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;

/** Reads Parquet with DuckDB, which writes each value out exactly. It is then read as text is, so the same checks hold. */
final class ParquetRows {
    private ParquetRows() {}

    /** The connection must be its own, since another statement would end the stream. */
    static void read(Path path, RowLoader loader, Duck duck, Allowance allowance) {
        String file = Duck.literal(path);
        String relation = "read_parquet(" + file + ", hive_partitioning = false)";
        AtomicBoolean loading = new AtomicBoolean();
        try {
            duck.query("SELECT sum(total_uncompressed_size) FROM parquet_metadata(" + file + ")", row -> row.getLong(1))
                    .forEach(allowance::spend);
            Map<String, String> types = duck.describe("FROM " + relation);
            Set<String> lossy = lossy(duck, file);
            loading.set(true);
            List<String> names = List.copyOf(types.keySet());
            int[] columns = new Names(loader).columnsOf(names, 0);
            List<Integer> taken = new ArrayList<>();
            List<Boolean> typed = new ArrayList<>();
            StringJoiner texts = new StringJoiner(", ");
            for (int i = 0; i < columns.length; i++) {
                if (columns[i] != Names.NONE) {
                    String type = requireNonNull(types.get(names.get(i)));
                    texts.add(text(loader, columns[i], names.get(i), type, lossy));
                    taken.add(columns[i]);
                    typed.add(!type.equals("VARCHAR"));
                }
            }
            loading.set(false);
            long[] count = {0};
            duck.forEach("SELECT " + texts + " FROM " + relation, row -> {
                loading.set(true);
                loader.begin(++count[0]);
                for (int i = 0; i < taken.size(); i++) {
                    String text = row.getString(i + 1);
                    if (text != null) {
                        loader.set(taken.get(i), text, typed.get(i));
                    }
                }
                loader.end();
                loading.set(false);
                return true;
            });
        } catch (RekindleException e) {
            boolean unreadable =
                    !loading.get() && e.getCause() instanceof SQLException && e.code() != ErrorCode.OVERLOADED;
            throw unreadable ? loader.refusal(0, "It is not a Parquet file, or is damaged or cut short.") : e;
        }
    }

    /** The columns that DuckDB would cut or round as it read them. */
    private static Set<String> lossy(Duck duck, String file) {
        return Set.copyOf(duck.query(
                "SELECT name FROM parquet_schema(%s) WHERE precision > 38 OR logical_type SIMILAR TO '.*isAdjustedToUTC=1.*NANOS=Nano.*'"
                        .formatted(file),
                row -> row.getString(1)));
    }

    /** One character too many is enough to have a long value refused, and keeps it off the heap. */
    private static String text(RowLoader loader, int column, String name, String type, Set<String> lossy) {
        TableShape.Field field = loader.shape.columns().get(column);
        if (lossy.contains(name)) {
            throw loader.refusal(
                    0,
                    "Column %s has nanoseconds with a zone, or over 38 digits, which cannot be read exactly. Write microseconds, or text."
                            .formatted(field.name()));
        }
        boolean nested = type.endsWith("]") || type.matches("(?s)(STRUCT|MAP|UNION|VARIANT).*");
        boolean binary = type.equals("BLOB");
        if ((nested && field.type().kind() != ColumnType.Kind.JSON)
                || (binary && field.type().kind() != ColumnType.Kind.BYTEA)) {
            throw loader.refusal(
                    0,
                    "Column %s is of type %s, and cannot take Parquet's %s."
                            .formatted(field.name(), field.type(), Findings.shortened(type, 60)));
        }
        String text =
                (nested ? "to_json(%s)::text" : binary ? "'\\x' || hex(%s)" : "%s::text").formatted(Duck.quoted(name));
        return nested || binary || type.equals("VARCHAR") || type.equals("JSON")
                ? "left(%s, %d)".formatted(text, CsvLayout.LONGEST_FIELD + 1)
                : text;
    }
}
