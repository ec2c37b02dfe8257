package dev.rekindle.flows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.kinds.Flow;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.tracking.Timing;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks for a run of each flow whose tables have changed, if it has a trigger for that. For one thread. */
public final class ChangeTriggers {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeTriggers.class);
    private static final Duration USUAL_SETTLE = Duration.ofSeconds(5);
    private static final Duration USUAL_MAX_WAIT = Duration.ofMinutes(1);
    private static final Duration RENEWAL = Duration.ofSeconds(20);
    private static final long RETRY = Duration.ofSeconds(5).toNanos();
    private static final Index<Map<String, Load>> LOADS = new Index<>(
            catalog -> catalog.all(Kinds.FLOW).stream()
                    .flatMap(flow -> flow.spec().triggers().stream()
                            .filter(Flow.Trigger::onChange)
                            .map(trigger -> Load.of(flow.name(), flow.spec(), trigger)))
                    .collect(Collectors.toMap(FlowJob::subjectOf, load -> load)),
            Kinds.FLOW);

    private final Surroundings surroundings;
    private final Host host;
    private final Ticker ticker;
    private final Map<String, Watching> watches = new HashMap<>();
    private final Executor lookups = Executors.newCachedThreadPool(Threads.named("flow-tables"));

    public interface Host {
        Optional<Ledger> ledger(String source);

        /** Whether this process is the one to watch for that trigger. */
        boolean isFirstFor(String subject);

        /** Blocks until a run of {@link FlowJob} has been asked for. */
        void request(String subject);
    }

    public ChangeTriggers(Surroundings surroundings, Host host, Ticker ticker) {
        this.surroundings = surroundings;
        this.host = host;
        this.ticker = ticker;
    }

    /** Call it several times a second. If it throws, the next call goes on from there. */
    public void tick() {
        Map<String, Load> wanted = Maps.filterKeys(surroundings.catalog().get(LOADS), host::isFirstFor);
        watches.entrySet().removeIf(watching -> watching.getValue().endUnlessFor(wanted.get(watching.getKey())));
        wanted.forEach((subject, load) -> host.ledger(load.flow().source())
                .ifPresent(ledger -> watches.computeIfAbsent(subject, absent -> new Watching(load, ledger))
                        .tick()));
    }

    private final class Watching {
        private final Load load;
        private final Ledger ledger;
        private final ChangeWatch watch;
        private final Cancellation cancellation = new Cancellation();
        private @Nullable CompletableFuture<Survey.Found> lookup;
        private long lookedAt;
        private boolean owed;
        private boolean warned;
        private boolean whole;

        Watching(Load load, Ledger ledger) {
            this.load = load;
            this.ledger = ledger;
            Flow.Trigger trigger = requireNonNull(load.trigger());
            Duration settle = requireNonNullElse(trigger.settle(), USUAL_SETTLE);
            Duration maxWait =
                    requireNonNullElse(trigger.maxWait(), Comparators.max(USUAL_MAX_WAIT, settle.multipliedBy(2)));
            Duration renewal = Comparators.min(
                    RENEWAL,
                    ledger.tracking().schedule(Timing.NONE, false).idleAfter().dividedBy(3));
            watch = new ChangeWatch(
                    load.flow().source(),
                    ledger,
                    surroundings.events(),
                    new ChangeWatch.Timing(settle, maxWait, renewal),
                    ticker.read());
            look();
        }

        boolean endUnlessFor(@Nullable Load wanted) {
            boolean ended = wanted == null
                    || !wanted.flow().equals(load.flow())
                    || !host.ledger(load.flow().source()).equals(Optional.of(ledger));
            if (ended) {
                cancellation.cancel();
                watch.close();
            }
            return ended;
        }

        /** The tables are looked up again for each load, since a view may have come to read others, and until all are there. */
        void tick() {
            if (lookup != null && lookup.isDone()) {
                take(lookup);
            }
            owed |= watch.tick(ticker.read());
            boolean awaitsTable = !whole && ticker.read() - lookedAt > RETRY;
            if (lookup == null && (owed || awaitsTable || watch.isRefused())) {
                look();
            }
        }

        private void take(CompletableFuture<Survey.Found> done) {
            try {
                Survey.Found found = done.join();
                watch.watch(found.tables(), found.definitions());
                whole = found.whole();
                if (owed) {
                    host.request(FlowJob.subjectOf(load));
                }
                owed = false;
                warned = false;
                lookup = null;
            } catch (CompletionException failure) {
                RekindleException cause = RekindleException.of(failure);
                if (!warned) {
                    // A source's message may quote the query.
                    LOG.warn(
                            "Changes cannot trigger flow {} for now: {}",
                            load.name(),
                            cause.code() == ErrorCode.INVALID_DEFINITION
                                    ? cause.getMessage()
                                    : cause.code().label() + ". Preview it to see why.");
                }
                warned = true;
                if (ticker.read() - lookedAt > RETRY) {
                    look();
                }
            }
        }

        private void look() {
            lookedAt = ticker.read();
            lookup = CompletableFuture.supplyAsync(this::survey, lookups);
        }

        /**
         * No load can lead back to itself: a cycle is refused, its own table is left out, and the whole source stands in for
         * unknown tables only where no flow writes.
         */
        private Survey.Found survey() {
            String source = load.flow().source();
            Dependencies dependencies = new Dependencies(surroundings, surroundings.catalog());
            dependencies.requireNoCycle(load.name(), other -> dependencies.of(other, cancellation));
            Survey.Found found = new Survey(surroundings, load, cancellation).all();
            Set<TableName> tables = found.tables().stream()
                    .filter(table -> table.equals(TableName.ANY)
                            ? !dependencies.isWrittenTo(source)
                            : !dependencies.writers(source, List.of(table)).contains(load.name()))
                    .collect(Collectors.toSet());
            return new Survey.Found(tables, found.definitions(), found.whole());
        }
    }
}
