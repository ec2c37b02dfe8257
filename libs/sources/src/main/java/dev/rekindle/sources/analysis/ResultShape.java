package dev.rekindle.sources.analysis;

import com.google.common.collect.Lists;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Column.JsonForm;
import dev.rekindle.core.query.Form;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Field;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A statement's columns, and how to get each one's JSON. Scalars are rewritten from their text. For arrays, rows and
 * types with a cast to JSON the text does not say enough, so the statement is wrapped to return {@code to_json} of
 * those columns as extra cells.
 */
public record ResultShape(List<Field> fields, List<Column> columns) {
    private static final String TYPES = """
            select t.typcategory in ('A', 'C') or t.typname in ('record', '_record')
              or (t.typname in ('date', 'timestamp', 'timestamptz') and current_setting('DateStyle') !~ '^ISO')
              or (t.oid >= 16384 and exists (select from pg_cast where castsource = t.oid and casttarget = 'json'::regtype))
            from unnest($1::oid[]) with ordinality o(id, n) left join pg_type t on t.oid = o.id order by o.n""";

    private static final String NAMES =
            "select pg_catalog.format_type(id, null) from pg_catalog.unnest($1::pg_catalog.oid[]) id";

    /** A type's name is qualified only if the caller's search path does not find it. */
    static ResultShape read(Session session, List<Field> fields, String searchPath) {
        List<Long> oids = Lists.transform(fields, field -> Integer.toUnsignedLong(field.typeOid()));
        List<List<Row>> results = session.run(List.of(
                Command.of(TYPES, oids),
                Command.set("search_path", searchPath),
                Command.of(NAMES, oids),
                Fingerprints.SETTINGS));
        List<Column> columns = new ArrayList<>();
        int extra = fields.size();
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            boolean bySource = results.get(0).get(i).flag(0);
            columns.add(new Column(
                    field.name(),
                    field.typeOid(),
                    results.get(2).get(i).text(0),
                    bySource ? JsonForm.JSON : formOf(field.typeOid()),
                    bySource ? extra++ : i,
                    field.layout()));
        }
        return new ResultShape(fields, List.copyOf(columns));
    }

    public boolean needsWrapping() {
        return columns.stream().anyMatch(this::isRenderedBySource);
    }

    /** {@code OFFSET 0} keeps the planner from computing a column twice. */
    public String sqlToRun(Statement statement) {
        if (!needsWrapping()) {
            return statement.text() + statement.tail();
        }
        StringBuilder extras = new StringBuilder();
        List<String> names = new ArrayList<>();
        for (Column column : columns) {
            names.add("c" + names.size());
            if (isRenderedBySource(column)) {
                extras.append(", pg_catalog.to_json(r.")
                        .append(names.get(names.size() - 1))
                        .append(')');
            }
        }
        return "select r.*%s from (select * from (\n%s\n) q offset 0) r(%s)%s"
                .formatted(extras, statement.text(), String.join(", ", names), statement.tail());
    }

    /** Adds a format for each extra cell, all of which are text. */
    public Form formToRun(Form asked) {
        if (asked.binaryColumns().isEmpty()) {
            return asked;
        }
        List<Boolean> binary = new ArrayList<>(asked.binaryColumns());
        columns.stream().filter(this::isRenderedBySource).forEach(extra -> binary.add(false));
        return Form.binary(binary);
    }

    /** Whether {@link #sqlToRun} still returns these columns. */
    public boolean isReturnedAs(List<Field> actual) {
        return needsWrapping() ? hasTypesOf(actual) : fields.equals(actual);
    }

    /** Leaves out the extra cells. */
    public boolean hasTypesOf(List<Field> actual) {
        return Lists.transform(fields, Field::typeOid)
                .equals(actual.stream().limit(fields.size()).map(Field::typeOid).toList());
    }

    private boolean isRenderedBySource(Column column) {
        return column.jsonCell() >= columns.size();
    }

    private static JsonForm formOf(int typeOid) {
        return switch (typeOid) {
            case 16 -> JsonForm.BOOLEAN;
            case 20, 21, 23, 700, 701, 1700 -> JsonForm.NUMBER; // int8, int2, int4, float4, float8, numeric
            case 114, 3802 -> JsonForm.JSON; // json, jsonb
            case 1114 -> JsonForm.TIMESTAMP;
            case 1184 -> JsonForm.TIMESTAMP_WITH_ZONE;
            default -> JsonForm.STRING;
        };
    }
}
