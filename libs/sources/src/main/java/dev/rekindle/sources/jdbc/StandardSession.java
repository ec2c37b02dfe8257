package dev.rekindle.sources.jdbc;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.core.source.SourceUrl;
import dev.rekindle.sources.SourceSettings;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.dialect.Dictionary.Behaviour;
import dev.rekindle.sql.dialect.Dictionary.Storage;
import dev.rekindle.sql.dialect.Parameters;
import dev.rekindle.sql.dialect.Translation;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A connection to a database of which nothing is known but what JDBC says. */
final class StandardSession extends JdbcSession {
    private static final Set<String> SYSTEM_SCHEMAS =
            Words.of("information_schema pg_catalog sys syscat sysibm sysstat system");

    private final String defaultSchema;
    private final String quote;
    private final Map<TableName, String> kinds = new HashMap<>();

    private StandardSession(Connection connection) throws SQLException {
        super(connection);
        defaultSchema = Strings.nullToEmpty(
                connection.getMetaData().supportsSchemasInDataManipulation()
                        ? connection.getSchema()
                        : connection.getCatalog());
        quote = connection.getMetaData().getIdentifierQuoteString().strip();
    }

    static Connection open(Address address, Path drivers) throws SQLException {
        SourceUrl url = address.url();
        Properties login = new Properties();
        if (!url.user().isEmpty()) {
            login.setProperty("user", url.user());
        }
        String password = address.password();
        if (!password.isEmpty()) {
            login.setProperty("password", password);
        }
        return Drivers.connect(drivers, url, login);
    }

    static StandardSession connect(SourceSettings settings, Path drivers) throws SQLException {
        Connection connection = open(settings.address(), drivers);
        try {
            markReadOnly(connection);
            connection.setAutoCommit(!connection.getMetaData().supportsTransactions());
            return new StandardSession(connection);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Dialect dialect() {
        return Dialect.UNKNOWN;
    }

    @Override
    public String defaultSchema() {
        return defaultSchema;
    }

    @Override
    public String nameOf(TableName relation) {
        return Stream.of(relation.schema(), relation.name())
                .filter(part -> !part.isEmpty())
                .map(part -> quote + part.replace(quote, quote + quote) + quote)
                .collect(Collectors.joining("."));
    }

    @Override
    public Behaviour function(String name) {
        return KnownFunctions.inAnyDialect(name);
    }

    @Override
    protected void begin(@Nullable String zone) {
        if (zone != null) {
            throw new RekindleException(ErrorCode.UNSUPPORTED, "A time zone cannot be set on this source.");
        }
    }

    /** No caller who has rules is let in, so there is nothing to hide. */
    @Override
    protected void hideDefaultSchema() {}

    @Override
    protected String zone() {
        return "UTC";
    }

    @Override
    protected void end() throws SQLException {
        kinds.clear();
        super.end();
    }

    @Override
    protected void abort() throws SQLException {
        connection.close();
    }

    @Override
    protected List<TableName> list(String schema) throws SQLException {
        DatabaseMetaData source = connection.getMetaData();
        List<String> spellings = new ArrayList<>();
        boolean hasSchemas = source.supportsSchemasInDataManipulation();
        try (ResultSet all = hasSchemas ? source.getSchemas() : source.getCatalogs()) {
            while (all.next()) {
                spellings.add(all.getString(1));
            }
        }
        spellings.add(defaultSchema);
        Set<TableName> tables = new LinkedHashSet<>();
        for (String spelt : Sets.filter(
                new HashSet<>(spellings), name -> Translation.folded(name).equals(schema))) {
            try (ResultSet found = source.getTables(
                    hasSchemas ? connection.getCatalog() : Strings.emptyToNull(spelt),
                    hasSchemas ? spelt : null,
                    "%",
                    null)) {
                while (found.next()) {
                    TableName table = new TableName(spelt, found.getString("TABLE_NAME"));
                    if (!hasSchemas || spelt.equals(found.getString("TABLE_SCHEM"))) {
                        tables.add(table);
                        kinds.put(table, String.valueOf(found.getString("TABLE_TYPE")));
                    }
                }
            }
        }
        return List.copyOf(tables);
    }

    @Override
    protected Relation read(TableName name) {
        String kind = kinds.getOrDefault(name, "");
        if (kind.startsWith("SYSTEM") || SYSTEM_SCHEMAS.contains(Translation.folded(name.schema()))) {
            return Relation.opaque(name, Storage.SYSTEM);
        }
        return Relation.opaque(
                name, kind.equals("TABLE") || kind.equals("BASE TABLE") ? Storage.IRREGULAR : Storage.VIEW);
    }

    @Override
    protected Bound bind(String sql, List<@Nullable String> params, List<Integer> types) {
        List<Bound.Value> values = new ArrayList<>();
        String marked = Parameters.bind(sql, params, types, dialect(), (text, type) -> {
            values.add(new Bound.Value(text, type));
            return "?";
        });
        return new Bound(marked, values);
    }

    @Override
    protected Cursor run(Bound query, boolean isQuery, Duration timeout) throws SQLException {
        PreparedStatement statement = track(connection.prepareStatement(query.sql()));
        statement.setFetchSize(fetchSize());
        statement.setQueryTimeout(seconds(timeout));
        for (int i = 0; i < query.values().size(); i++) {
            Bound.Value value = query.values().get(i);
            statement.setObject(i + 1, value.text() == null ? null : typed(value.text(), value.type()));
        }
        ResultSet rows = statement.executeQuery();
        return new Cursor(outputs(rows.getMetaData()), rows);
    }

    private static Object typed(String text, Parameters.Type type) {
        try {
            return switch (type) {
                case INFERRED -> text;
                case BOOLEAN -> Parameters.truthOf(text);
                case NUMBER -> new BigDecimal(text);
                case DATE -> LocalDate.parse(text);
                case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
                case INSTANT -> OffsetDateTime.parse(text.replace(' ', 'T'));
            };
        } catch (NumberFormatException | DateTimeException e) {
            throw new RekindleException(
                    ErrorCode.QUERY_REJECTED, "22P02", "A parameter is not a valid " + Labels.of(type) + ".", null);
        }
    }

    /** It is only a hint, and some drivers take it only in their URL. Nothing is ever committed. */
    private static void markReadOnly(Connection connection) {
        try {
            connection.setReadOnly(true);
        } catch (SQLException refused) {
            LoggerFactory.getLogger(StandardSession.class).debug("A driver has no read-only mode.");
        }
    }
}
