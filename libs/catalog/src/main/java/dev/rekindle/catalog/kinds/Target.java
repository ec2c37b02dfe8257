package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.rekindle.catalog.ByteSize;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.SecretRef;
import dev.rekindle.catalog.Spec;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.core.source.SourceUrl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A database that is set aside for flows to write to, with a login of its own.
 *
 * @param sources those that read this database under another host name, or through a replica
 * @param spoolLimit the most that one load's rows may take on the loader's disk
 */
public record Target(
        String url,
        @Nullable SecretRef password,
        @Nullable String schema,
        List<String> sources,
        @Nullable ByteSize spoolLimit)
        implements Spec {
    private static final ByteSize USUAL_SPOOL_LIMIT = ByteSize.parse("50G");

    /** Refuses a password at once, so that not even a draft can hold one. */
    public Target {
        SourceSpec.requireUrl("url", url, "password");
    }

    public SourceUrl location() {
        return SourceUrl.parse(url);
    }

    /** Whether the URL leads to its database, as far as the text shows. */
    public boolean isAt(SourceUrl other) {
        return databaseAt(other).equals(databaseAt(location()));
    }

    public ByteSize spoolLimitInForce() {
        return requireNonNullElse(spoolLimit, USUAL_SPOOL_LIMIT);
    }

    /** The same for targets that keep their tables in one place. */
    String place() {
        return databaseAt(location()) + "/" + schemaInForce();
    }

    /** The schema of its tables, or empty text for whichever the login has. */
    public String schemaInForce() {
        if (schema != null) {
            return schema;
        }
        return switch (location().dialect()) {
            case POSTGRESQL -> "public";
            case MYSQL -> location().database();
            case DUCKDB, UNKNOWN -> "";
        };
    }

    @Override
    public List<Reference> references() {
        return sources.stream()
                .map(source -> new Reference("sources", Kinds.SOURCE.id(source)))
                .toList();
    }

    @Override
    public void check(String name, Catalog catalog) {
        require(
                location().dialect() != Dialect.DUCKDB,
                "url",
                "A DuckDB file cannot be written while it is read. Load a dataset.");
        require(schema == null || TableShape.isName(schema), "schema", TableShape.NAME_RULE);
    }

    /** What MySQL calls a database is a schema. */
    private static String databaseAt(SourceUrl url) {
        String host = Ascii.toLowerCase(url.host());
        return "%s://%s:%d/%s"
                .formatted(
                        url.dialect(),
                        host.equals("localhost") ? "127.0.0.1" : host,
                        url.port(),
                        url.dialect() == Dialect.POSTGRESQL ? url.database() : "");
    }
}
