package dev.rekindle.flows.sink;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.catalog.kinds.Flow;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.source.Dialect;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The statements that bring a load's rows into a target's table. Those that must be compared with it are staged first. */
final class TargetTable {
    private static final Logger LOG = LoggerFactory.getLogger(TargetTable.class);
    private static final int USUAL_BATCH = 5_000;
    private static final long BATCH_CHARACTERS = 8L << 20;

    private final TargetSession session;
    private final Layout layout;
    private final Spool spool;
    private final Cancellation cancellation;
    private final int batchSize;
    private final String table;
    private final String stage;
    private final String columns;
    private boolean staging;
    private long inserted;
    private long batchCharacters;
    private int batchRows;

    TargetTable(TargetSession session, Flow flow, Layout layout, Spool spool, Cancellation cancellation) {
        this.session = session;
        this.layout = layout;
        this.spool = spool;
        this.cancellation = cancellation;
        batchSize = requireNonNullElse(flow.batchInsertSize(), USUAL_BATCH);
        table = session.table(flow.into().table());
        String name = "rekindle_stage_"
                + new FieldDigest().text(table).hash().toString().substring(0, 12);
        stage = session.dialect == Dialect.POSTGRESQL ? "pg_temp." + name : session.table(name);
        columns = listed(layout.names());
    }

    static String options(TargetSession session) {
        return session.dialect == Dialect.MYSQL ? " engine = InnoDB character set utf8mb4 collate utf8mb4_bin" : "";
    }

    /** What follows the table's name in CREATE TABLE. */
    String definition() {
        return layout.fields().stream()
                        .map(field -> session.quoted(field.name) + " " + session.types.of(field, isKey(field))
                                + (isKey(field) ? " not null" : ""))
                        .collect(Collectors.joining(
                                ", ",
                                "(",
                                layout.key().isEmpty() ? ")" : ", primary key (" + listed(layout.key()) + "))"))
                + options(session);
    }

    /** Before anything is written, since making a table may commit. Other databases share no syntax for a temporary one. */
    void prepare(Load.Mode mode) throws SQLException {
        staging = mode != Load.Mode.REPLACE && mode != Load.Mode.APPEND;
        if (staging) {
            boolean lasting = session.dialect == Dialect.UNKNOWN;
            if (lasting && session.has(stage)) {
                session.update("drop table " + stage);
            }
            session.update("create %stable %s %s".formatted(lasting ? "" : "temporary ", stage, definition())
                    + (session.dialect == Dialect.POSTGRESQL ? " on commit drop" : ""));
        }
    }

    Sink.Counts write(Sink.Write write, boolean isNew) throws SQLException {
        if (!staging) {
            long removed = write.mode() == Load.Mode.REPLACE && !isNew ? session.update("delete from " + table) : 0;
            return new Sink.Counts(insert(table), removed);
        }
        insert(stage);
        if (session.dialect == Dialect.POSTGRESQL) {
            session.update("analyze " + stage);
        }
        long removed = delete(write.delete());
        String into = "insert into " + table + " (" + columns + ") ";
        if (layout.key().isEmpty()) {
            return new Sink.Counts(session.update(into + surplus(write)), removed);
        }
        String rows = into + "select " + columns + " from " + stage + " s";
        if (write.mode() == Load.Mode.INSERT_NEW) {
            return new Sink.Counts(
                    session.update(
                            rows + " where not exists (select 1 from " + table + " t where " + sameKey("t") + ")"),
                    0);
        }
        removed += session.update(
                session.dialect == Dialect.MYSQL
                        ? "delete %1$s from %1$s join %2$s s on %3$s".formatted(table, stage, sameKey(table))
                        : "delete from %s where (%s) in (select %2$s from %s)"
                                .formatted(table, listed(layout.key()), stage));
        return new Sink.Counts(session.update(rows), removed);
    }

    /** After the commit, so the load has succeeded whatever happens here. The next one drops what is left. */
    void tidy() {
        if (staging && session.dialect == Dialect.UNKNOWN) {
            try {
                session.update("drop table " + stage);
                session.connection.commit();
            } catch (SQLException left) {
                LOG.warn("The staging table {} could not be dropped, with SQLSTATE {}.", stage, left.getSQLState());
            }
        }
    }

    private long delete(List<Filter> filters) throws SQLException {
        return filters.isEmpty()
                ? 0
                : session.update(
                        filters.stream()
                                .map(filter -> session.quoted(filter.column()) + " " + filter.operator() + " ?")
                                .collect(Collectors.joining(" and ", "delete from " + table + " where ", "")),
                        filters.stream().map(Filter::value).toArray());
    }

    private String surplus(Sink.Write write) throws SQLException {
        String time = write.timeColumn();
        String recent = time == null ? "" : " where " + session.quoted(time) + " >= " + earliest(time);
        String identity = layout.fields().stream()
                .filter(field -> !write.byTimeAlone() || field.name.equals(time))
                .map(field -> session.types.identity(field, session.quoted(field.name)))
                .collect(Collectors.joining(", "));
        return Surplus.of(
                columns,
                identity,
                "select %1$s, 1 as %2$s from %3$s union all select %1$s, 0 from %4$s%5$s"
                        .formatted(columns, Surplus.FRESH, stage, table, recent));
    }

    /** MySQL lets a statement name a temporary table only once. */
    private String earliest(String column) throws SQLException {
        String query = "(select min(%s) from %s)".formatted(session.quoted(column), stage);
        if (session.dialect != Dialect.MYSQL) {
            return query;
        }
        session.update("set @earliest = " + query);
        return "@earliest";
    }

    private long insert(String into) throws SQLException {
        List<Layout.Field> fields = layout.fields();
        List<Boolean> inKey = fields.stream().map(this::isKey).toList();
        String places = String.join(", ", Collections.nCopies(fields.size(), "?"));
        try (PreparedStatement statement =
                session.prepare("insert into %s (%s) values (%s)".formatted(into, columns, places))) {
            spool.replay(row -> {
                for (int cell = 0; cell < fields.size(); cell++) {
                    session.types.bindCell(statement, cell + 1, fields.get(cell), inKey.get(cell), row.text(cell));
                    batchCharacters += Math.max(0, row.length(cell)) + 16L;
                }
                statement.addBatch();
                if (++batchRows >= batchSize || batchCharacters >= BATCH_CHARACTERS) {
                    send(statement);
                }
            });
            send(statement);
        }
        return inserted;
    }

    private void send(PreparedStatement statement) throws SQLException {
        cancellation.throwIfCancelled();
        if (batchRows > 0) {
            statement.executeBatch();
        }
        inserted += batchRows;
        batchRows = 0;
        batchCharacters = 0;
    }

    private String sameKey(String other) {
        return layout.key().stream()
                .map(session::quoted)
                .map(name -> "s." + name + " = " + other + "." + name)
                .collect(Collectors.joining(" and "));
    }

    private boolean isKey(Layout.Field field) {
        return layout.key().contains(field.name);
    }

    private String listed(List<String> names) {
        return names.stream().map(session::quoted).collect(Collectors.joining(", "));
    }
}
