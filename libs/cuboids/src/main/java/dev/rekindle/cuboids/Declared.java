package dev.rekindle.cuboids;

import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.math.LongMath;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Calculator;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Source;
import dev.rekindle.cuboids.CuboidStatus.State;
import dev.rekindle.cuboids.star.Needs;
import dev.rekindle.cuboids.star.Recogniser;
import dev.rekindle.cuboids.star.StarQuery;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One source's cuboids that are wanted whatever its queries cost. Each stands while it is asked for. For one thread. */
final class Declared {
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(30);
    private static final Duration LONGEST_REST = Duration.ofHours(1);
    private static final String BUILDING = "It is being built.";

    private final Cuboids cuboids;
    private final Host host;
    private final Recogniser recogniser;
    private final Cache<Query, Wish> wishes = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(10))
            .executor(Runnable::run)
            .build();

    private static final class Wish {
        @Nullable
        Cuboid cuboid;

        @Nullable
        Advisor advisor;

        String problem = BUILDING;
        long dueAt = ElapsedTime.NEVER;
    }

    Declared(Cuboids cuboids, Host host, Recogniser recogniser) {
        this.cuboids = cuboids;
        this.host = host;
        this.recogniser = recogniser;
    }

    /** Returns why no cuboid answers the query yet, if none does. It may block while the source analyses it. */
    Optional<String> keep(Query query) {
        Wish wish = wishes.get(query, first -> new Wish());
        long now = cuboids.ticker.read();
        Cuboid held = wish.cuboid;
        if (held != null && !held.life.isCancelled()) {
            held.usedAt = now;
            return held.state == State.BUILDING ? Optional.of(BUILDING) : Optional.empty();
        }
        if (!cuboids.options.enabled() || host.progressIfWorking() == null) {
            return Optional.of(
                    "Deriving is switched off, or the source is not being streamed or is in its quiet hours.");
        }
        // Until its build is over, what that cost is not known.
        if (cuboids.isBusy()) {
            return Optional.of(wish.problem);
        }
        if (held != null) {
            long price = wish.advisor == null ? 0 : wish.advisor.price();
            wish.cuboid = null;
            wish.problem = "It has ended, and will be built again. " + held.endedBy;
            wish.dueAt = now + Math.min(LongMath.saturatedMultiply(Cuboids.REST, price), LONGEST_REST.toNanos());
        } else if (now >= wish.dueAt) {
            wish.dueAt = now + LOOK_AGAIN.toNanos();
            try {
                host.source()
                        .run(query, Source.Lane.BACKGROUND, new Cancellation(), run -> grant(wish, query, run))
                        .join();
            } catch (CompletionException e) {
                wish.problem = RekindleException.of(e).getMessage();
            }
        }
        return Optional.of(wish.problem);
    }

    private void grant(Wish wish, Query query, Source.Execution execution) {
        Cacheability cacheability = execution.cacheability();
        Calculator calculator = execution.calculator();
        Needs needs = calculator != null && cacheability instanceof Cacheability.Cacheable cacheable
                ? recogniser
                        .recognise(query, cacheable.footprint(), calculator)
                        .map(StarQuery::needs)
                        .orElse(null)
                : null;
        if (needs == null) {
            wish.problem = cacheability instanceof Cacheability.Bypass bypass
                    ? bypass.explanation()
                    : "It has a table, a join, a dimension or a measure that a cuboid cannot hold, or its source reads from a replica.";
            return;
        }
        Family family = Family.of(needs, query);
        Advisor advisor = requireNonNullElseGet(wish.advisor, () -> new Advisor(needs.fact(), cuboids.maxBytes()));
        Predicate<Cuboid> serves =
                cuboid -> cuboid.family.equals(family) && cuboid.needs.covers(needs) && needs.covers(cuboid.needs);
        wish.advisor = advisor;
        wish.cuboid = cuboids.of(host)
                .filter(serves)
                .findFirst()
                .orElseGet(() -> cuboids.build(host, family, needs, advisor));
        wish.problem = BUILDING;
        wish.dueAt = ElapsedTime.NEVER;
    }
}
