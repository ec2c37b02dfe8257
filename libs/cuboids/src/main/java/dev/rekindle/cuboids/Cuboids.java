package dev.rekindle.cuboids;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Ticker;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.coherence.Ticket;
import dev.rekindle.core.event.Event;
import dev.rekindle.cuboids.CuboidStatus.State;
import dev.rekindle.cuboids.star.Needs;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every cuboid on this node: their memory, their one builder, and their upkeep between queries. */
public final class Cuboids implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cuboids.class);
    private static final Duration TICK = Duration.ofMillis(100);
    /** After a repair a cuboid rests this many times as long, which leaves its repairs a tenth of one connection. */
    static final int REST = 9;

    private static final int MAX_CUBOIDS = 64;

    final Options options;
    final Ticker ticker;

    private final List<Cuboid> all = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService timer = Threads.timer("cuboids");
    private final ScheduledExecutorService builder = Threads.timer("cuboid-build");
    private final AtomicBoolean busy = new AtomicBoolean();

    /**
     * What is worth a cuboid, and what they may take.
     *
     * @param memory for all of them, in bytes. One may have half.
     * @param minRows a smaller fact gets none
     * @param above a quicker query counts toward none
     * @param idleAfter one that has given no answer for this long ends
     */
    public record Options(boolean enabled, long memory, long minRows, Duration above, Duration idleAfter) {}

    public Cuboids(Options options, Ticker ticker) {
        this.options = options;
        this.ticker = ticker;
        if (options.enabled()) {
            timer.scheduleWithFixedDelay(this::tick, TICK.toMillis(), TICK.toMillis(), MILLISECONDS);
        }
    }

    public Deriver deriverFor(Host host) {
        return new Deriver(this, host);
    }

    public List<CuboidStatus> statuses() {
        return standing().map(CuboidStatus::of).toList();
    }

    @Override
    public void close() {
        timer.shutdownNow();
        builder.shutdown();
        all.forEach(cuboid -> cuboid.end("The node is stopping."));
    }

    long maxBytes() {
        return options.memory() / 2;
    }

    Stream<Cuboid> of(Host host) {
        return standing().filter(cuboid -> cuboid.host.equals(host));
    }

    boolean isBusy() {
        return busy.get();
    }

    /** Null while another is being built. Whoever wants it will ask again. */
    @Nullable
    Cuboid build(Host host, Family family, Needs plan, Advisor advisor) {
        if (!busy.compareAndSet(false, true)) {
            return null;
        }
        Cuboid cuboid = new Cuboid(host, family, plan, maxBytes(), ticker.read());
        advisor.building(plan);
        all.add(cuboid);
        work(cuboid, () -> {
            long start = ticker.read();
            try {
                advisor.built(new Build(cuboid, ticker).whole());
                cuboid.usedAt = ticker.read();
                LOG.info("Built a cuboid of {} on source {}, with {} cells.", plan.fact(), host.name(), cuboid.cells);
            } catch (RuntimeException e) {
                advisor.failed(ticker.read() - start, e instanceof InexactException inexact ? inexact.part : null);
                throw e;
            }
        });
        return cuboid;
    }

    private Stream<Cuboid> standing() {
        return all.stream().filter(cuboid -> !cuboid.life.isCancelled());
    }

    private void work(Cuboid cuboid, Runnable work) {
        builder.execute(() -> {
            try {
                work.run();
            } catch (RuntimeException e) {
                cuboid.end(e instanceof InexactException ? String.valueOf(e.getMessage()) : failureOf(e));
            } finally {
                busy.set(false);
            }
        });
    }

    /** The source's own message could quote a value. */
    private static String failureOf(RuntimeException e) {
        RekindleException failure = RekindleException.of(e);
        if (failure.code() == ErrorCode.INTERNAL) {
            LOG.error("A cuboid could not be kept.", e);
        }
        return "Its query failed: " + failure.code().label() + ".";
    }

    private void tick() {
        for (Cuboid cuboid : all) {
            try {
                tend(cuboid, ticker.read());
            } catch (RuntimeException e) {
                cuboid.end(failureOf(e));
            }
        }
        while (standing().mapToLong(cuboid -> cuboid.bytes).sum() > options.memory()
                || standing().count() > MAX_CUBOIDS) {
            standing()
                    .min(Comparator.comparingLong(cuboid -> cuboid.usedAt))
                    .ifPresent(oldest -> oldest.end("Others needed its room."));
        }
    }

    private void tend(Cuboid cuboid, long now) {
        Host host = cuboid.host;
        Ticket ticket = cuboid.ticket;
        if (cuboid.life.isCancelled()) {
            all.remove(cuboid);
            host.events().send(new Event.TicketReleased(host.name(), cuboid.token));
            return;
        }
        if (ticket != null && now - cuboid.renewedAt > Ticket.LEASE.toNanos() / 4) {
            cuboid.renewedAt = now;
            host.events().send(new Event.TicketOpened(host.name(), ticket));
        }
        cuboid.catchUp(Duration.ZERO);
        if (cuboid.state != State.BUILDING
                && now - cuboid.usedAt > options.idleAfter().toNanos()) {
            cuboid.end("Nobody has needed it.");
        } else if (cuboid.state == State.REPAIRING
                && now - cuboid.restsUntil >= 0
                && host.progressIfWorking() != null
                && busy.compareAndSet(false, true)) {
            work(cuboid, () -> {
                if (cuboid.state == State.REPAIRING) {
                    long took = new Build(cuboid, ticker).repair();
                    cuboid.restsUntil = ticker.read() + REST * took;
                }
            });
        }
    }
}
