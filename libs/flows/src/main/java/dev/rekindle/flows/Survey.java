package dev.rekindle.flows;

import com.google.common.collect.Sets;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.dialect.Named;
import dev.rekindle.sql.dialect.Quoting;
import dev.rekindle.sql.dialect.Translation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Asks a source what one load reads, and runs no query. Every method blocks. */
final class Survey {
    private final Surroundings.Connected source;
    private final Load load;
    private final Cancellation cancellation;

    /**
     * What the load's rows depend on.
     *
     * @param definitions a change to one may alter the rows with no write to a table, as a refreshed materialized view does
     * @param whole false if the query names a table that is not there yet
     */
    record Found(Set<TableName> tables, Set<Footprint.Definition> definitions, boolean whole) {}

    Survey(Surroundings surroundings, Load load, Cancellation cancellation) {
        this.source = surroundings.source(load.flow().source());
        this.load = load;
        this.cancellation = cancellation;
    }

    /** Through views. Empty if the source cannot follow the query, as when one of its tables is missing. */
    Optional<Set<TableName>> tables() {
        return unlessRefused(() -> new Reader(source, cancellation).tables(query()));
    }

    /** The same for one relation that the query names. */
    Optional<Set<TableName>> tablesUnder(TableName relation) {
        return unlessRefused(() -> new Reader(source, cancellation).tables(reading(relation)));
    }

    /** Throws if the source refuses the query. */
    Found all() {
        Dialect dialect = source.pool().dialect();
        List<TableName> named = Named.tablesIn(load.sql(), dialect);
        Found found = ask(query());
        if (dialect != Dialect.POSTGRESQL) {
            Set<String> there = found.tables().stream()
                    .map(table -> Translation.folded(table.name()))
                    .collect(Collectors.toSet());
            return new Found(
                    found.tables(),
                    found.definitions(),
                    named.stream().allMatch(table -> there.contains(Translation.folded(table.name()))));
        }
        if (!found.definitions().isEmpty()) {
            return found;
        }
        // A query that cannot be cached gives none, but its relations do.
        return new Found(
                found.tables(),
                named.stream()
                        .flatMap(relation -> unlessRefused(() -> ask(reading(relation))).stream())
                        .flatMap(own -> own.definitions().stream())
                        .collect(Collectors.toSet()),
                true);
    }

    private Found ask(Query query) {
        Cancellation own = new Cancellation();
        cancellation.onCancel(own::cancel);
        CompletableFuture<Found> found = new CompletableFuture<>();
        source.pool()
                .extract(query, source.settings().queryTimeout(), own, extraction -> {
                    Footprint footprint = extraction.cacheability() instanceof Cacheability.Cacheable cacheable
                            ? cacheable.footprint()
                            : new Footprint(Set.of(), List.of(), false);
                    found.complete(new Found(
                            Sets.union(extraction.tables(), footprint.tables()),
                            Set.copyOf(footprint.definitions()),
                            true));
                })
                .join();
        return found.join();
    }

    private Query query() {
        return new Values(load, Instant.now(), null).query();
    }

    private Query reading(TableName relation) {
        Dialect dialect = source.pool().dialect();
        String schema = relation.schema().isEmpty() ? "" : Quoting.name(relation.schema(), dialect) + ".";
        return Values.query(
                load.flow(), "select 1 from " + schema + Quoting.name(relation.name(), dialect), List.of(), List.of());
    }

    private static <T> Optional<T> unlessRefused(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (CompletionException | RekindleException failure) {
            RekindleException cause = RekindleException.of(failure);
            if (!cause.code().isFaultOfTheQuery()) {
                throw cause;
            }
            return Optional.empty();
        }
    }
}
