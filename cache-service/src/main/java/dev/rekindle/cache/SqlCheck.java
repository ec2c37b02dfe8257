package dev.rekindle.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.rekindle.access.SavedReads;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.apply.Author;
import dev.rekindle.catalog.apply.SourceCheck;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Mapping;
import dev.rekindle.catalog.kinds.Model;
import dev.rekindle.catalog.kinds.Rule;
import dev.rekindle.catalog.kinds.SavedQuery;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.sql.dialect.Quoting;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/** Has the source plan the SQL of a saved query, a model or a rule, so that one which it rejects is never in force. */
@Singleton
class SqlCheck implements SourceCheck {
    private final QueryEngine engine;

    SqlCheck(QueryNode node) {
        this.engine = node.engine();
    }

    @Override
    public boolean covers(Kind<?> kind) {
        return kind.equals(Kinds.QUERY) || kind.equals(Kinds.MODEL) || kind.equals(Kinds.RULE);
    }

    @Override
    public CompletableFuture<?> check(Entity<?> entity, Catalog proposed, Author author) {
        if (entity.spec() instanceof SavedQuery saved) {
            Query query = SavedReads.withoutValues(saved);
            return author.administrator()
                    ? plan("sql", request(query, Restrictions.of(Map.of())), excusedBy(proposed, saved.source()))
                    : plan("sql", author.permit().apply(query), state -> false);
        }
        if (entity.spec() instanceof Model model) {
            Predicate<String> excused = excusedBy(proposed, model.source());
            return planEach(Maps.transformValues(model.probes(), probe -> probe.on(model, Map.of())), field -> excused);
        }
        Rule rule = (Rule) entity.spec();
        Dialect dialect = engine.dialectOf(rule.source());
        if (dialect != Dialect.POSTGRESQL) {
            TableName table = rule.tableName();
            String schema = table.schema().equals("public") ? "" : Quoting.name(table.schema(), dialect) + ".";
            Query all = new Query(rule.source(), "select 1 from " + schema + Quoting.name(table.name(), dialect));
            return plan(rule.filter() == null ? "table" : "filter", request(all, rule.withoutValues()), state -> false);
        }
        Predicate<String> excused = excusedBy(proposed, rule.source());
        return planEach(
                Maps.transformValues(rule.probes(), sql -> new Query(rule.source(), sql)),
                // The rule's own table is named with its schema, so no search path excuses its absence.
                field -> excused.and(state -> !state.equals("42P01") || !field.equals("table")));
    }

    /** In order, up to the first field that is at fault. */
    private CompletableFuture<?> planEach(Map<String, Query> probes, Function<String, Predicate<String>> excused) {
        CompletableFuture<?> checked = completedFuture(null);
        for (Map.Entry<String, Query> probe : probes.entrySet()) {
            String field = probe.getKey();
            Request request = request(probe.getValue(), Restrictions.UNSCREENED);
            checked = checked.thenCompose(previous -> plan(field, request, excused.apply(field)));
        }
        return checked;
    }

    private CompletableFuture<?> plan(String field, Request request, Predicate<String> excused) {
        if (!engine.sourceNames().contains(request.query().source())) {
            return completedFuture(null);
        }
        return completedFuture(request)
                .thenCompose(asked -> engine.explain(asked, new Cancellation()))
                .handle((explanation, cause) -> {
                    RekindleException failure = cause == null ? null : RekindleException.of(cause);
                    if (failure == null || excused.test(failure.sqlState())) {
                        return true;
                    }
                    throw switch (failure.code()) {
                        case QUERY_REJECTED, WRITE_REFUSED, UNSUPPORTED, ACCESS_DENIED ->
                            new InvalidFieldException(field, "The source cannot run it: " + failure.getMessage());
                        default -> failure;
                    };
                });
    }

    /** An administrator has no mapping, so these SQLSTATEs may come of the want of a role, a setting or a schema. */
    private static Predicate<String> excusedBy(Catalog catalog, String source) {
        Set<String> states = new HashSet<>();
        for (Entity<Mapping> entity : catalog.all(Kinds.MAPPING)) {
            Mapping mapping = entity.spec();
            if (mapping.source().equals(source)) {
                if (mapping.role() != null || !mapping.choices().roles().isEmpty()) {
                    states.add("42501");
                }
                for (String setting : Iterables.concat(
                        mapping.settings().keySet(), mapping.choices().settings())) {
                    states.addAll(
                            Ascii.equalsIgnoreCase(setting, "search_path")
                                    ? List.of("42P01", "42883", "42704")
                                    : setting.contains(".") ? List.of("42704", "22P02") : List.of());
                }
            }
        }
        return states::contains;
    }

    private static Request request(Query query, Restrictions restrictions) {
        return new Request(query, restrictions, Freshness.BOUNDED, false);
    }
}
