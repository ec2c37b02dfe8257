package dev.rekindle.sources.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Cacheability.Bypass;
import dev.rekindle.core.query.Cacheability.Reason;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Form;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.sources.Extraction;
import dev.rekindle.sources.SourceSettings;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.dialect.Dictionary;
import dev.rekindle.sql.dialect.Dictionary.Relation;
import dev.rekindle.sql.dialect.Dictionary.Storage;
import dev.rekindle.sql.dialect.Footprints;
import dev.rekindle.sql.dialect.Parameters;
import dev.rekindle.sql.dialect.Reach;
import java.io.ByteArrayOutputStream;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One query, in a transaction that is always rolled back. It takes its session only when it is first asked something, so
 * that all it reads is later than whatever its caller noted before.
 */
final class JdbcExecution implements Extraction {
    private static final int BATCH_SIZE = 64 * 1024;
    private static final Snapshot SEES_NOTHING = new Snapshot(Long.MIN_VALUE, Set.of());
    private static final Pattern SIGNATURE = Pattern.compile("/\\*rekindle_user='[^']*'\\*/$");

    private final Lease lease;
    private final Query query;
    private final SourceSettings settings;
    private final Statement statement;
    private final List<String> settingsAsked;
    private JdbcSession.@Nullable Bound bound;
    private @Nullable Reach reach;
    private JdbcSession.@Nullable Cursor cursor;
    private @Nullable Rows onlyRow;
    private volatile List<TableName> relations = List.of();
    private ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private int wholeRows;

    JdbcExecution(Lease lease, Query query, SourceSettings settings) {
        this.lease = lease;
        this.query = query;
        this.settings = settings;
        this.statement = Statement.parse(query.sql(), lease.dialect());
        this.settingsAsked = ClientSettings.askedBy(statement);
        if (query.form().involvesSnapshot()) {
            throw unsupported("Only a PostgreSQL source has transactions above READ COMMITTED.");
        }
        if (query.form().kind() == Form.Kind.BINARY_PARAMETERS
                || !query.form().binaryColumns().isEmpty()) {
            throw unsupported("On this source, a value of that type can travel only as text.");
        }
    }

    @Override
    public Cacheability cacheability() {
        if (!statement.isQuery()) {
            return new Bypass(Reason.NOT_A_QUERY, "SHOW, DESCRIBE and EXPLAIN are not cached.");
        }
        List<TableRead> reads = List.of();
        if (settingsAsked.isEmpty()) {
            Reach found = reach();
            reads = Footprints.of(bound().sql(), found, lease.session());
            if (!settings.neverStore().isEmpty()
                    && (!found.isKnown() || reads.stream().anyMatch(this::isNeverStored))) {
                return new Bypass(Reason.NEVER_STORED, "It may read something that is never stored.");
            }
            if (found.bypass() != null) {
                return found.bypass();
            }
        }
        boolean ruled = query.clearance() != null && query.clearance().ruled();
        return new Cacheability.Cacheable(
                new Footprint(reads, List.of(), ruled, Footprint.NEVER_EXPIRES), settings.server(""), SEES_NOTHING);
    }

    @Override
    public List<Column> start() {
        JdbcSession session = lease.session();
        List<Output> outputs;
        if (!settingsAsked.isEmpty()) {
            onlyRow = Rows.of(ClientSettings.values(settingsAsked, session.checked(session::zone)));
            outputs = Lists.transform(
                    settingsAsked, name -> new Output("current_setting", CellType.TEXT, (row, at) -> ""));
        } else if (query.form().kind() == Form.Kind.DESCRIPTION) {
            outputs = session.checked(() -> session.describe(bound()));
        } else {
            // What is not understood may leave variables or locks behind.
            lease.setClean(statement.isQuery() && reach().isKnown());
            var signature = SIGNATURE.matcher(statement.tail());
            var signed = new JdbcSession.Bound(
                    (signature.find() ? signature.group() : "") + bound().sql(), bound().values());
            lease.setReading(true);
            cursor = redacting(() -> session.run(signed, statement.isQuery(), settings.queryTimeout()));
            outputs = cursor.outputs();
        }
        if (query.form().kind() == Form.Kind.DESCRIPTION) {
            onlyRow = Rows.of(List.of(parameterTypes()));
        }
        return IntStream.range(0, outputs.size())
                .mapToObj(place ->
                        outputs.get(place).type().column(outputs.get(place).name(), place))
                .toList();
    }

    @Override
    public @Nullable Rows next() {
        JdbcSession.Cursor open = cursor;
        if (open == null) {
            Rows row = onlyRow;
            onlyRow = null;
            return row;
        }
        byte[] batch = redacting(() -> read(open));
        return batch.length == 0 ? null : new Rows(batch);
    }

    @Override
    public Rows salvaged() {
        return new Rows(Arrays.copyOf(bytes.toByteArray(), wholeRows));
    }

    @Override
    public Set<TableName> tables() {
        return reach().relations().stream().map(Dictionary.Relation::name).collect(Collectors.toSet());
    }

    /** There are no definitions in it: a change to one is announced, or waits for the result's age to run out. */
    @Override
    public boolean ranUnderItsFootprint() {
        return true;
    }

    /** Those that it is known to read so far. Any thread may ask. */
    List<TableName> relations() {
        return relations;
    }

    private byte[] read(JdbcSession.Cursor open) throws SQLException {
        bytes = new ByteArrayOutputStream();
        wholeRows = 0;
        ByteArrayDataOutput out = ByteStreams.newDataOutput(bytes);
        while (bytes.size() < BATCH_SIZE) {
            lease.throwIfCancelled();
            if (!open.rows().next()) {
                cursor = null;
                lease.setReading(false);
                lease.session().requireUndisturbed();
                break;
            }

            out.writeShort(open.outputs().size());
            for (int i = 0; i < open.outputs().size(); i++) {
                Output output = open.outputs().get(i);
                String text = output.cell().read(open.rows(), i + 1);
                boolean isNull = text == null
                        || (output.type().hasPrimitives() && open.rows().wasNull());
                byte[] cell = text == null || isNull ? new byte[0] : text.getBytes(UTF_8);
                if (bytes.size() - wholeRows + (long) cell.length > settings.maxRowSize()) {
                    throw new RekindleException(
                            ErrorCode.RESULT_TOO_LARGE,
                            "A row is larger than max-row-size, which is %d bytes.".formatted(settings.maxRowSize()));
                }
                out.writeInt(isNull ? -1 : cell.length);
                out.write(cell);
            }
            wholeRows = bytes.size();
        }
        return bytes.toByteArray();
    }

    /** Its first use also checks a screened query's clearance. */
    private JdbcSession.Bound bound() {
        if (bound == null) {
            JdbcSession session = lease.session();
            if (query.clearance() != null) {
                JdbcScreening.require(query.clearance(), statement, session);
            }
            List<@Nullable String> params = query.form().kind() == Form.Kind.DESCRIPTION
                    ? JdbcScreening.nullsFor(statement.text(), lease.dialect())
                    : query.params();
            bound = session.bind(statement.text(), params, query.paramTypes());
        }
        return bound;
    }

    private Reach reach() {
        if (reach == null) {
            reach = Reach.of(bound().sql(), lease.session());
            relations = reach.relations().stream()
                    .filter(relation -> relation.storage() != Storage.SYSTEM)
                    .map(Relation::name)
                    .toList();
        }
        return reach;
    }

    /** As in a rule, {@code public} may stand for the default schema. */
    private boolean isNeverStored(TableRead read) {
        TableName table = read.table();
        return settings.neverStore().covers(table, read.columns())
                || (Ascii.equalsIgnoreCase(table.schema(), lease.session().defaultSchema())
                        && settings.neverStore().covers(new TableName("public", table.name()), read.columns()));
    }

    /** One that was not declared is text, which the source converts. */
    private String parameterTypes() {
        return IntStream.range(0, Parameters.count(statement.text(), lease.dialect()))
                .map(i -> i < query.paramTypes().size() && query.paramTypes().get(i) > 0
                        ? query.paramTypes().get(i)
                        : 25)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" "));
    }

    private <T> T redacting(JdbcSession.Step<T> step) {
        try {
            return lease.session().checked(step);
        } catch (RekindleException failure) {
            lease.throwIfCancelled();
            throw query.clearance() == null ? failure : query.clearance().redact(failure);
        }
    }

    private static RekindleException unsupported(String message) {
        return new RekindleException(ErrorCode.UNSUPPORTED, message);
    }
}
