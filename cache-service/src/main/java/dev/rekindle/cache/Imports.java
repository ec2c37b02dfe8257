package dev.rekindle.cache;

import dev.rekindle.access.Caller;
import dev.rekindle.catalog.history.History;
import dev.rekindle.catalog.history.HistoryEntry;
import dev.rekindle.catalog.jobs.Runs;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.core.source.SourceUrl;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.engine.TrackedSource;
import dev.rekindle.runtime.DefinedSources;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.SourceDefinition;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Adds queries from a log to the history. Each is checked under its user's rights and analysed at the source, but not run. */
@Singleton
public class Imports {
    private static final int MAX_QUERY_WEIGHT = 64 * 1024;

    private final Executor thread = Threads.timer("import");
    private final QueryEngine engine;
    private final DefinedSources sources;
    private final History history;
    private final Runs runs;

    /**
     * One query of a log.
     *
     * @param user whom to run it as
     * @param loggedAs without that, it is run as the user of this name if there is one, and otherwise as the importer
     */
    public record Logged(
            Query query, @Nullable String user, @Nullable String loggedAs, long micros, HistoryEntry.Imported reads) {}

    /**
     * What became of one.
     *
     * @param user whom it will be run as, or null if it was skipped
     * @param reason why it was skipped, or else why it cannot be cached, if it cannot
     */
    public record Outcome(
            @Nullable String user,
            @Nullable String reason,
            @Nullable String explanation) {}

    /** {@code database} is the source's, and {@code run} the id of the run that warms it. */
    public record Done(
            List<Outcome> results,
            Dialect dialect,
            @Nullable String database,
            @Nullable Long run) {}

    Imports(QueryNode node, DefinedSources sources, History history, Database database) {
        this.runs = new Runs(database);
        this.engine = node.engine();
        this.sources = sources;
        this.history = history;
    }

    /** The importer must be an administrator. Warming is asked for unless {@code more} of the log is to come. */
    public CompletableFuture<Done> add(
            Caller importer, String source, List<Logged> queries, boolean more, Cancellation cancellation) {
        return CompletableFuture.supplyAsync(
                () -> {
                    List<Outcome> results = new Import(importer, source, cancellation).of(queries);
                    Dialect dialect = engine.tracked(source).source().dialect();
                    // The others have no name that a log would give, and a JDBC URL may hold a password.
                    String database = sources.confirmed(source)
                            .map(found -> found.settings().address().url())
                            .filter(url -> url.dialect() == Dialect.POSTGRESQL || url.dialect() == Dialect.MYSQL)
                            .map(SourceUrl::database)
                            .orElse(null);
                    Long run = more
                            ? null
                            : runs.request(
                                            History.WARMING_JOB,
                                            source,
                                            importer.principal().name())
                                    .id();
                    return new Done(results, dialect, database, run);
                },
                thread);
    }

    private final class Import {
        private final Caller importer;
        private final String source;
        private final Cancellation cancellation;
        private final List<HistoryEntry> entries = new ArrayList<>();
        private final Set<List<?>> cacheable = new HashSet<>();

        Import(Caller importer, String source, Cancellation cancellation) {
            this.importer = importer;
            this.source = source;
            this.cancellation = cancellation;
        }

        List<Outcome> of(List<Logged> queries) {
            TrackedSource tracked = engine.tracked(source);
            String edition =
                    sources.confirmed(source).map(SourceDefinition::edition).orElse("");
            List<Outcome> outcomes = new ArrayList<>();
            for (Logged logged : queries) {
                cancellation.throwIfCancelled();
                try {
                    outcomes.add(take(tracked, logged));
                } catch (RekindleException | CompletionException e) {
                    RekindleException failure = RekindleException.of(e);
                    if (!failure.code().isFaultOfTheQuery()) {
                        throw failure;
                    }
                    outcomes.add(new Outcome(null, failure.code().label(), failure.getMessage()));
                }
            }
            if (!tracked.confirmed().getAsBoolean() || !history.addImported(source, edition, entries)) {
                throw new RekindleException(
                        ErrorCode.SOURCE_BUSY, "The source was purged or redefined meanwhile. Import the log again.");
            }
            return outcomes;
        }

        private Outcome take(TrackedSource tracked, Logged logged) {
            if (logged.query().weight() > MAX_QUERY_WEIGHT) {
                throw new RekindleException(ErrorCode.REQUEST_TOO_LARGE, "The history keeps queries of up to 64 KiB.");
            }
            Request request = importer.permit(asUser(logged), Freshness.BOUNDED);
            QueryEngine.Identity identity =
                    engine.identify(request, cancellation).join();
            List<?> kind = List.of(identity.shape(), request.query().settings());
            // Warming analyses each query again, so one of a shape will do, unless some may hold what is never stored.
            Cacheability.Bypass bypass = !tracked.limitsStorage() && cacheable.contains(kind)
                    ? null
                    : engine.explain(request, cancellation).join().bypass();
            if (bypass != null && !tracked.mayRemember(bypass)) {
                return new Outcome(null, Labels.of(bypass.reason()), bypass.explanation());
            }
            HistoryEntry.Bypass lasting = bypass == null || bypass.reason() == Cacheability.Reason.NOT_TRACKING
                    ? null
                    : HistoryEntry.Bypass.of(bypass);
            if (lasting == null) {
                cacheable.add(kind);
            }
            HistoryEntry.Cost cost = new HistoryEntry.Cost(logged.micros(), 0, lasting);
            entries.add(HistoryEntry.imported(
                    identity.subject(),
                    identity.shape(),
                    identity.key(),
                    request,
                    cost,
                    logged.reads(),
                    Instant.now()));
            return lasting == null
                    ? new Outcome(request.caller(), null, null)
                    : new Outcome(request.caller(), lasting.reason(), lasting.explanation());
        }

        /** Whoever could write to the log chose its text, so it cannot name the user to act as. */
        private Query asUser(Logged logged) {
            Map<String, String> settings = new HashMap<>(logged.query().settings());
            settings.remove(Caller.ACT_AS);
            Optional.ofNullable(logged.user())
                    .or(() -> Optional.ofNullable(logged.loggedAs())
                            .filter(name ->
                                    importer.catalog().find(Kinds.USER, name).isPresent()))
                    .ifPresent(name -> settings.put(Caller.ACT_AS, name));
            return logged.query().withSettings(settings);
        }
    }
}
