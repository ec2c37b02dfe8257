package dev.rekindle.sources.jdbc;

import com.google.common.collect.Lists;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.footprint.CatalogObject;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Clearance;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.dialect.Parameters;
import dev.rekindle.sql.screen.DialectScreen;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Clears one query of a caller who is not an administrator, or refuses it. It runs nothing. */
final class JdbcScreening {
    private JdbcScreening() {}

    static Query clear(JdbcSession session, Query query, Restrictions restrictions) {
        Statement statement = Statement.parse(query.sql(), session.dialect());
        session.checked(() -> hideDefaultSchema(session));
        DialectScreen.Screened screened = DialectScreen.of(
                statement,
                query.paramTypes(),
                restrictions,
                session,
                rule -> Lists.transform(describe(session, rule, List.of()), Output::name));
        // A mistake that is found now keeps its message, since no row has had a part in it.
        describe(session, screened.sql(), query.paramTypes());
        List<Footprint.Definition> assumed = screened.assumed().stream()
                .map(relation -> new Footprint.Definition(objectOf(relation.name()), relation.fingerprint()))
                .toList();
        return new Query(
                query.source(),
                screened.sql(),
                query.params(),
                query.settings(),
                query.paramTypes(),
                new Clearance("", assumed, screened.ruled()),
                query.form());
    }

    /** Readies a session for a cleared query, unless a definition on which its clearance rests has changed. */
    static void require(Clearance clearance, Statement statement, JdbcSession session) {
        // A lock on every table that has a rule would hold up DDL on those that it does not read.
        List<TableName> names = clearance.assumptions().stream()
                .map(assumed -> nameOf(assumed.object()))
                .filter(name -> statement.text().contains(session.nameOf(name)))
                .toList();
        session.checked(() -> {
            for (TableName name : names) {
                session.pin(name);
            }
            return hideDefaultSchema(session);
        });
        for (Footprint.Definition assumed : clearance.assumptions()) {
            TableName name = nameOf(assumed.object());
            if (session.find(name.schema(), name.name()).stream()
                    .noneMatch(relation -> relation.fingerprint() == assumed.fingerprint())) {
                throw new RekindleException(
                        ErrorCode.SOURCE_BUSY,
                        Clearance.OUTDATED,
                        "The source's definitions changed while the query was being checked. Try it again.",
                        null);
            }
        }
    }

    static List<@Nullable String> nullsFor(String sql, Dialect dialect) {
        return Collections.nCopies(Parameters.count(sql, dialect), null);
    }

    private static List<Output> describe(JdbcSession session, String sql, List<Integer> types) {
        return session.checked(() -> session.describe(session.bind(sql, nullsFor(sql, session.dialect()), types)));
    }

    private static boolean hideDefaultSchema(JdbcSession session) throws SQLException {
        session.hideDefaultSchema();
        return true;
    }

    /** The number is the length of the schema's name, which may itself hold a dot. */
    private static CatalogObject objectOf(TableName relation) {
        return new CatalogObject(CatalogObject.Kind.NAME, relation.schema().length(), relation.toString());
    }

    private static TableName nameOf(CatalogObject object) {
        int dot = (int) object.oid();
        return new TableName(object.name().substring(0, dot), object.name().substring(dot + 1));
    }
}
