package dev.rekindle.invalidation;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import com.google.common.hash.HashCode;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.coherence.Witness;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.tracking.Probe;
import dev.rekindle.core.tracking.Tracking;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls each probe while any ticket reads its tables, and outdates their results when its answer changes.
 *
 * <p>A first answer counts as a change, since a result may have been filled before it. The last answer is remembered while
 * nothing is polled, so that happens once in an epoch. A probe that fails stops the hits on its own tables only.
 */
final class ProbeFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(ProbeFeed.class);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

    private final Host host;
    private final Prober prober;
    private final Ticker ticker;
    private final InstantSource wallClock;
    private final Map<Probe, Polling> pollings = new HashMap<>();

    private static final class Polling {
        final Probe probe;
        final Predicate<TableName> named;
        long dueAt = ElapsedTime.NEVER;
        long overdueAt;
        long upTo = Witness.NOT_YET;

        @Nullable
        HashCode value;

        @Nullable
        String problem;

        @Nullable
        Cancellation running;

        Polling(Probe probe) {
            this.probe = probe;
            this.named = TableName.calledAnyOf(probe.tables());
        }

        boolean concerns(TableName table) {
            return probe.tables().isEmpty() || named.test(table);
        }

        void stop() {
            Cancellation stopped = running;
            running = null;
            Optional.ofNullable(stopped).ifPresent(Cancellation::cancel);
        }
    }

    ProbeFeed(Host host, Prober prober, Ticker ticker, InstantSource wallClock) {
        this.host = host;
        this.prober = prober;
        this.ticker = ticker;
        this.wallClock = wallClock;
    }

    /** In quiet hours it vouches for nothing, so results are served by their age alone. */
    @Override
    public synchronized List<Witness> catchUp() {
        Tracking tracking = host.source().tracking();
        for (Probe removed : List.copyOf(Sets.difference(pollings.keySet(), Set.copyOf(tracking.probes())))) {
            requireNonNull(pollings.remove(removed)).stop();
        }
        if (tracking.isQuietAt(wallClock.instant())) {
            pollings.values().forEach(Polling::stop);
            prober.rest();
            return List.of();
        }
        Supplier<Set<TableName>> read = Suppliers.memoize(host::tablesRead);
        List<Witness> witnesses = new ArrayList<>();
        for (Probe probe : tracking.probes()) {
            Polling polling = pollings.computeIfAbsent(probe, Polling::new);
            advance(polling, read);
            witnesses.add(new Witness(probe.tables(), polling.upTo, polling.problem));
        }
        return witnesses;
    }

    @Override
    public synchronized void close() {
        pollings.values().forEach(Polling::stop);
        prober.close();
    }

    private void advance(Polling polling, Supplier<Set<TableName>> read) {
        long now = ticker.read();
        if (polling.running != null) {
            if (now > polling.overdueAt) {
                polling.stop();
                failed(
                        polling,
                        "did not answer within %d ms."
                                .formatted(patience(polling).toMillis()));
            }
        } else if (now >= polling.dueAt) {
            if (read.get().stream().anyMatch(polling::concerns)) {
                poll(polling, now);
            } else {
                polling.upTo = Witness.NOT_YET;
                polling.problem = null;
            }
        }
    }

    private void poll(Polling polling, long now) {
        Cancellation own = new Cancellation();
        long startedAt = host.clock();
        polling.running = own;
        polling.dueAt = now + polling.probe.interval().toNanos();
        polling.overdueAt = now + patience(polling).toNanos();
        prober.poll(polling.probe, own)
                .whenComplete((value, failure) -> answered(polling, own, startedAt, value, failure));
    }

    private synchronized void answered(
            Polling polling, Cancellation own, long startedAt, @Nullable HashCode value, @Nullable Throwable failure) {
        if (!own.equals(polling.running)) {
            return;
        }
        polling.running = null;
        if (failure != null) {
            failed(polling, "failed: " + reason(RekindleException.of(failure)));
        } else {
            if (!Objects.equals(value, polling.value)) {
                host.changedRowsOf(polling.probe.tables());
            }
            polling.value = value;
            polling.upTo = startedAt;
            polling.problem = null;
        }
        host.requestHeartbeat();
    }

    private void failed(Polling polling, String how) {
        List<String> tables = polling.probe.tables();
        String problem = "The probe of %s %s"
                .formatted(
                        tables.isEmpty() ? "all tables" : Ascii.truncate(String.join(", ", tables), 200, "..."), how);
        if (!problem.equals(polling.problem)) {
            LOG.warn("Part of source {} is not cached: {}", host.source().name(), problem);
        }
        polling.problem = problem;
        polling.dueAt = ticker.read()
                + Comparators.min(polling.probe.interval(), LONGEST_RETRY).toNanos();
    }

    private Duration patience(Polling polling) {
        return Comparators.max(
                polling.probe.interval(), host.source().settings().stalenessBound());
    }

    /** Callers are told it, and the probe reads with the source's own rights, so a message that could quote a value is withheld. */
    private static String reason(RekindleException failure) {
        String state = failure.sqlState();
        return Stream.of("08", "25", "28", "3D", "42", "53", "57").anyMatch(state::startsWith)
                ? Ascii.truncate(failure.getMessage(), 200, "...")
                : "SQLSTATE %s. Run its SQL at the source to see why.".formatted(state);
    }
}
