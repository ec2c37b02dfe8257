package dev.rekindle.loader;

import com.google.common.collect.MinMaxPriorityQueue;
import dev.rekindle.access.Replay;
import dev.rekindle.catalog.history.History;
import dev.rekindle.catalog.history.HistoryEntry;
import dev.rekindle.catalog.jobs.Attempt;
import dev.rekindle.catalog.jobs.Job;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Request;
import dev.rekindle.core.tracking.Schedule;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.RekindleConfig;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Warms a source's imported queries that nobody has read through Rekindle yet, one at a time, the most useful first. */
@Singleton
class ImportedWarming implements Job {
    private static final int MAX_QUERIES = 1_000;
    private static final Retries RETRIES = new Retries(10, Duration.ofMinutes(1));

    private final boolean enabled;
    private final History history;
    private final Replay replay;
    private final QueryEngine engine;

    ImportedWarming(RekindleConfig config, History history, Replay replay, QueryNode node) {
        this.enabled = config.warming().enabled();
        this.history = history;
        this.replay = replay;
        this.engine = node.engine();
    }

    @Override
    public String name() {
        return History.JOB_AFTER_IMPORT;
    }

    @Override
    public Retries retries() {
        return RETRIES;
    }

    @Override
    public List<Schedule> schedules() {
        return List.of();
    }

    @Override
    public String run(Attempt attempt) {
        String source = attempt.subject();
        if (!enabled || engine.tracked(source).off()) {
            return "Warming is switched off.";
        }
        if (!engine.mayWorkOn(source)) {
            throw new RekindleException(
                    ErrorCode.SOURCE_UNAVAILABLE, "The source is not being cached, or is in its quiet hours.");
        }
        List<HistoryEntry> due = due(source);
        int filled = 0;
        for (int done = 0; done < due.size(); done++) {
            if (done % 20 == 0) {
                attempt.record(new Run.Progress(done, due.size()), "");
            }
            filled += replay.request(due.get(done))
                            .filter(request -> warm(attempt, request))
                            .isPresent()
                    ? 1
                    : 0;
        }
        attempt.record(new Run.Progress(due.size(), due.size()), "");
        return "Filled %d of %d results.".formatted(filled, due.size());
    }

    private List<HistoryEntry> due(String source) {
        Comparator<HistoryEntry> bestFirst = Comparator.comparingDouble(
                entry -> -(double) entry.reads() * Math.max(1, entry.cost().micros()));
        MinMaxPriorityQueue<HistoryEntry> best = MinMaxPriorityQueue.orderedBy(bestFirst)
                .maximumSize(MAX_QUERIES)
                .create();
        history.forEach(History.Filter.of(source), entry -> {
            if (entry.usage().reads() == 0 && entry.cost().bypass() == null) {
                best.add(entry);
            }
        });
        return best.stream().sorted(bestFirst).toList();
    }

    private boolean warm(Attempt attempt, Request request) {
        try {
            return attempt.await(engine.warm(request));
        } catch (CompletionException e) {
            ErrorCode code = RekindleException.of(e).code();
            if (code.isFaultOfTheQuery() || code == ErrorCode.QUERY_TIMEOUT) {
                return false;
            }
            throw e;
        }
    }
}
