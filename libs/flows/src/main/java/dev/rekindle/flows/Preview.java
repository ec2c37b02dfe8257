package dev.rekindle.flows;

import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.dataset.ColumnType.Kind;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.flows.sink.Layout;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.dialect.Quoting;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a first load would read. Making it writes nothing.
 *
 * @param rows the first few
 * @param total how many there are
 * @param duplicates some of the keys that would stop the load, since several rows have them or they hold a NULL
 */
public record Preview(
        Map<String, String> parameters, List<Column> columns, Rows rows, long total, List<Duplicate> duplicates) {
    private static final int MAX_DUPLICATES = 100;

    /** {@code key} has each value as text. */
    public record Duplicate(List<@Nullable String> key, long rows) {}

    /** Blocks. The source does the counting, over all the rows. */
    public static Preview of(Surroundings surroundings, Load load, int limit, Cancellation cancellation) {
        Surroundings.Connected connected = surroundings.source(load.flow().source());
        Reader source = new Reader(connected, cancellation);
        Values values = new Values(load, source.horizon(Duration.ZERO).now(), null);
        Head head = new Head(limit);
        source.read(values.query(), connected.settings().queryTimeout(), head).ifPresent(failure -> {
            throw failure;
        });
        Layout layout = new Layout(head.columns, load.flow().key(), true);
        Dialect dialect = source.dialect();
        List<Layout.Field> key = layout.key().stream()
                .map(name -> layout.field(name).orElseThrow())
                .toList();
        String from =
                " from (\n" + Statement.parse(load.sql(), source.dialect()).text() + "\n) q";
        long total = Long.parseLong(source.cell(values.query("select count(*)" + from)));
        String repeated = "select count(*), %s%s group by %s having count(*) > 1 or %s order by 1 desc%s"
                .formatted(
                        joined(key, ", ", field -> shown(field, dialect)),
                        from,
                        joined(key, ", ", field -> exactly(field, dialect)),
                        joined(key, " or ", field -> "count(" + Quoting.name(field.name, dialect) + ") = 0"),
                        dialect == Dialect.UNKNOWN ? "" : " limit " + MAX_DUPLICATES);
        List<Duplicate> duplicates = key.isEmpty()
                ? List.of()
                : source.rows(values.query(repeated), MAX_DUPLICATES).stream()
                        .map(row -> new Duplicate(
                                row.subList(1, key.size() + 1), Long.parseLong(String.valueOf(row.get(0)))))
                        .toList();
        return new Preview(values.texts(), head.columns, new Rows(head.bytes.toByteArray()), total, duplicates);
    }

    /** A load tells texts apart by their bytes, where the source may ignore their case or a space at the end. */
    private static String exactly(Layout.Field field, Dialect dialect) {
        String name = Quoting.name(field.name, dialect);
        if (field.kind != Kind.TEXT) {
            return name;
        }
        return switch (dialect) {
            case POSTGRESQL -> "(" + name + "::text collate \"C\")";
            case MYSQL -> "hex(" + name + ")";
            case DUCKDB, UNKNOWN -> name;
        };
    }

    private static String shown(Layout.Field field, Dialect dialect) {
        return dialect == Dialect.MYSQL ? "min(" + Quoting.name(field.name, dialect) + ")" : exactly(field, dialect);
    }

    private static String joined(List<Layout.Field> key, String separator, Function<Layout.Field, String> sql) {
        return key.stream().map(sql).collect(Collectors.joining(separator));
    }

    private static final class Head implements Reader.Receiver {
        private static final int MAX_BYTES = 4 << 20;

        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Column> columns = List.of();

        private int wanted;

        Head(int wanted) {
            this.wanted = wanted;
        }

        @Override
        public void begin(List<Column> all) {
            columns = all;
        }

        @Override
        public boolean accept(Rows rows) {
            int end = 0;
            for (Rows.Cursor row = rows.cursor(); wanted > 0 && row.next(); wanted--) {
                end = row.cells() == 0
                        ? end + Short.BYTES
                        : row.offset(row.cells() - 1) + Math.max(0, row.length(row.cells() - 1));
            }
            bytes.write(rows.data(), 0, end);
            return wanted > 0 && bytes.size() < MAX_BYTES;
        }
    }
}
