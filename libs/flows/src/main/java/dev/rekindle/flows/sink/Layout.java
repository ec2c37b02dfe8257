package dev.rekindle.flows.sink;

import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.ColumnType.Kind;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The columns of a load's rows, and what their values have shown of them. */
public final class Layout {
    private static final int FIRST_USER_TYPE = 16_384;
    private static final int MICROSECOND_DIGITS = 6;

    private final List<Field> fields = new ArrayList<>();
    private final List<String> key;
    private final int[] watched;

    /** One column. A type that has no kind of its own is kept as its text. */
    public static final class Field {
        public final String name;
        public final Kind kind;
        final Column column;
        /** Of a decimal, or zero if it has none that every value keeps to. */
        final int precision;

        int scale;
        int wholeDigits;

        private Field(Column column) {
            this.column = column;
            name = column.name();
            boolean builtIn = column.typeOid() > 0 && column.typeOid() < FIRST_USER_TYPE;
            kind = !builtIn
                    ? Kind.TEXT
                    : column.type().equals("numeric")
                            ? Kind.DECIMAL
                            : ColumnType.parse(column.type())
                                    .map(ColumnType::kind)
                                    .orElse(Kind.TEXT);
            int modifier = kind == Kind.DECIMAL ? column.layout().modifier() - 4 : -1;
            boolean usual = modifier >= 0 && (modifier & 0xffff) <= modifier >> 16;
            precision = usual ? modifier >> 16 : 0;
            scale = usual ? modifier & 0xffff : 0;
        }

        /** Its type in the source, if every PostgreSQL has that. */
        Optional<String> builtInType() {
            return column.typeOid() < FIRST_USER_TYPE ? Optional.of(column.type()) : Optional.empty();
        }

        boolean isTime() {
            return kind == Kind.DATE || kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
        }

        RekindleException refusal(String why) {
            return new RekindleException(ErrorCode.BAD_DATA, "Column %s %s".formatted(name, why));
        }
    }

    /** {@code fromPostgres} spares the check for times that are finer than microseconds. */
    public Layout(List<Column> columns, List<String> key, boolean fromPostgres) {
        columns.forEach(column -> fields.add(new Field(column)));
        try {
            this.key = new TableShape(
                            fields.stream()
                                    .map(field -> new TableShape.Field(field.name, ColumnType.of(Kind.TEXT), false))
                                    .toList(),
                            key)
                    .key();
        } catch (IllegalArgumentException e) {
            throw new RekindleException(
                    ErrorCode.INVALID_DEFINITION, "The query's columns make no table. " + e.getMessage());
        }
        watched = IntStream.range(0, fields.size())
                .filter(i -> {
                    Field field = fields.get(i);
                    return field.kind == Kind.DECIMAL ? !DatasetSink.fits(field) : field.isTime() && !fromPostgres;
                })
                .toArray();
    }

    public List<Field> fields() {
        return Collections.unmodifiableList(fields);
    }

    /** As the columns spell it. */
    public List<String> key() {
        return key;
    }

    /** In any letter case. */
    public Optional<Field> field(String name) {
        return fields.stream()
                .filter(field -> Ascii.equalsIgnoreCase(field.name, name))
                .findFirst();
    }

    List<String> names() {
        return fields.stream().map(field -> field.name).toList();
    }

    /** Notes the digits of decimals that have no scale, and refuses a time that would be cut. */
    void inspect(Rows rows) {
        byte[] data = rows.data();
        for (Rows.Cursor row = rows.cursor(); watched.length > 0 && row.next(); ) {
            for (int cell : watched) {
                Field field = fields.get(cell);
                int start = row.offset(cell);
                int end = start + Math.max(0, row.length(cell));
                int point = start;
                while (point < end && data[point] != '.') {
                    point++;
                }
                int last = point + 1;
                while (last < end && data[last] >= '0' && data[last] <= '9') {
                    last++;
                }
                if (field.kind == Kind.DECIMAL) {
                    int whole = start < end && data[start] == '-' ? start + 1 : start;
                    field.scale = Math.max(field.scale, last - point - 1);
                    field.wholeDigits =
                            Math.max(field.wholeDigits, whole < end && data[whole] == '0' ? 0 : point - whole);
                } else if (last - point - 1 > MICROSECOND_DIGITS) {
                    throw field.refusal(
                            "has a time that is finer than a microsecond. Round it, or cast it to text, in the query.");
                }
            }
        }
    }
}
