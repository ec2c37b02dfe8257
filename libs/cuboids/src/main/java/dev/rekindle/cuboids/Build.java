package dev.rekindle.cuboids;

import com.google.common.base.Ticker;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.coherence.Progress;
import dev.rekindle.core.coherence.Ticket;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Calculator;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.cuboids.star.Field;
import dev.rekindle.cuboids.star.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads a cuboid, or its stale part, as background work on its source. Every method blocks, and throws if it fails. */
final class Build {
    private static final int PATIENCE_IN_BOUNDS = 15;

    private final Cuboid cuboid;
    private final Host host;
    private final Ticker ticker;
    private final BuildQuery query;

    Build(Cuboid cuboid, Ticker ticker) {
        this.cuboid = cuboid;
        this.host = cuboid.host;
        this.ticker = ticker;
        query = new BuildQuery(cuboid.needs, cuboid.contents);
    }

    /** Returns how long the source took, in nanoseconds. */
    long whole() {
        openTicket();
        return load(null);
    }

    /** Likewise. */
    long repair() {
        return load(cuboid.change(cuboid.upkeep::beginRepair));
    }

    private void openTicket() {
        Progress progress = host.progressIfWorking();
        CompletableFuture<Cacheability> analysed = new CompletableFuture<>();
        run(query.everything(), execution -> analysed.complete(execution.cacheability()));
        if (progress == null || !(analysed.join() instanceof Cacheability.Cacheable cacheable)) {
            throw new InexactException("Its tables cannot be cached now.");
        }
        Footprint footprint = cacheable.footprint();
        List<Node> nodes = cuboid.needs.nodes();
        if (!cacheable.server().equals(progress.epoch().server())
                || !cuboid.tables().containsAll(footprint.tables())
                || !nodes.stream()
                        .allMatch(node ->
                                footprint.definitions().contains(node.relation().definition()))) {
            throw new InexactException("Its tables were redefined.");
        }
        Ticket ticket = new Ticket(
                new CacheKey("cuboid:" + cuboid.token),
                cuboid.token,
                new Footprint(cuboid.tables(), footprint.definitions(), false),
                progress,
                Snapshot.SEES_NOTHING,
                nodes.stream().flatMap(this::followed).toList());
        cuboid.holdUnder(ticket);
        CompletableFuture<Void> verdict =
                host.ledger().nextVerdict(cuboid.token, host.ledger().bound());
        host.events().send(new Event.TicketOpened(host.name(), ticket));
        verdict.join();
        // Commits that were captured before the ticket came lack its columns, and are better left to the snapshot.
        awaitStream();
    }

    private Stream<Ticket.Followed> followed(Node node) {
        Map<String, ValueType> columns =
                cuboid.needs.fieldsOf(node).stream().collect(Collectors.toMap(Field::name, Field::valueType));
        return node.relation().members().stream().map(table -> new Ticket.Followed(table, columns));
    }

    private long load(@Nullable Domain part) {
        long start = ticker.read();
        run(query.withSnapshot(part), execution -> {
            Calculator calculator = execution.calculator();
            if (calculator == null) {
                throw new InexactException("A replica's snapshot does not say which commits it holds.");
            }
            execution.start();
            for (Rows next = execution.next(); next != null; next = execution.next()) {
                Rows rows = next;
                cuboid.change(() -> {
                    query.read(rows);
                    return rows;
                });
            }
            // A definition can come and go between two of the matcher's checks.
            List<Footprint.Definition> seen = calculator.definitions();
            if (!execution.ranUnderItsFootprint()
                    || !seen.contains(cuboid.needs.fact().relation().definition())
                    || !cuboid.agreesWith(seen)) {
                throw new InexactException("Its tables were redefined.");
            }
        });
        long took = ticker.read() - start;
        awaitStream();
        return cuboid.change(() -> {
            cuboid.upkeep.endLoad(query.snapshot());
            return took;
        });
    }

    /** Until every commit so far has been heard of, and every change of definitions. */
    private void awaitStream() {
        long moment = ticker.read();
        for (int waits = 0; host.ledger().completeAt() < moment; waits++) {
            cuboid.life.throwIfCancelled();
            if (waits == PATIENCE_IN_BOUNDS) {
                throw new InexactException("The stream did not catch up with it.");
            }
            host.awaitCommits(moment).join();
        }
        if (!host.ledger().isValid(cuboid.token)) {
            throw new InexactException("Its ticket does not stand.");
        }
    }

    private void run(String sql, Consumer<Source.Execution> work) {
        Map<String, String> settings = new HashMap<>(cuboid.family.settings());
        settings.putAll(Map.of("datestyle", "ISO", "timezone", "UTC"));
        // The source cancels a query that times out or gives way, which must be told apart from the cuboid's end.
        Cancellation own = cuboid.nextLoad();
        AtomicReference<@Nullable InexactException> inexact = new AtomicReference<>();
        CompletableFuture<Void> done = host.source()
                .run(new Query(host.name(), sql, List.of(), settings), Source.Lane.BACKGROUND, own, execution -> {
                    try {
                        work.accept(execution);
                    } catch (InexactException e) {
                        inexact.set(e);
                        own.cancel();
                    }
                });
        done.exceptionally(failure -> null).join();
        InexactException found = inexact.get();
        if (found != null) {
            throw found;
        }
        done.join();
    }
}
