package dev.rekindle.cuboids;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Functions;
import com.google.common.collect.Ordering;
import dev.rekindle.core.coherence.Ledger;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Calculator;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.cuboids.CuboidStatus.State;
import dev.rekindle.cuboids.star.Needs;
import dev.rekindle.cuboids.star.Recogniser;
import dev.rekindle.cuboids.star.StarQuery;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Answers one source's queries from cuboids where it can, and learns from those that the source had to run. */
public final class Deriver {
    private final Cuboids cuboids;
    private final Host host;
    private final Recogniser recogniser = new Recogniser();
    private final Declared declared;
    /** They start afresh now and then, since what could not be held may have changed. */
    private final Cache<Family, Advisor> advisors = Caffeine.newBuilder()
            .maximumSize(256)
            .expireAfterWrite(Duration.ofHours(6))
            .executor(Runnable::run)
            .build();

    Deriver(Cuboids cuboids, Host host) {
        this.cuboids = cuboids;
        this.host = host;
        declared = new Declared(cuboids, host, recogniser);
        host.ledger().observe(new Ledger.Observer() {
            @Override
            public void ruled(Verdict verdict) {
                if (verdict.status() != Verdict.Status.ADMITTED) {
                    cuboids.of(host)
                            .filter(cuboid -> cuboid.token.equals(verdict.token()))
                            .forEach(cuboid -> cuboid.end("Its tables were redefined or invalidated."));
                }
            }

            @Override
            public void heard(Event.Deltas deltas) {
                cuboids.of(host).forEach(cuboid -> cuboid.hear(deltas.transactions()));
            }

            @Override
            public void cleared() {
                endAll("The stream was broken.");
            }
        });
    }

    /** The query's rows, with every commit that the ledger had heard of when this was called. It blocks. */
    public Optional<Rows> derive(Query query, Footprint footprint, Calculator source, int maxSize) {
        if (cuboids.of(host)
                .allMatch(cuboid ->
                        cuboid.state == State.BUILDING || Collections.disjoint(cuboid.tables(), footprint.tables()))) {
            return Optional.empty();
        }
        StarQuery star = recogniser.recognise(query, footprint, source).orElse(null);
        if (star == null) {
            return Optional.empty();
        }
        for (Cuboid cuboid : covering(star.needs(), query)) {
            Optional<List<String>> arrays = cuboid.derive(star, footprint, source);
            if (arrays.isPresent()) {
                Optional<Rows> rows = Optional.ofNullable(
                        source.answer(star.lastStep(source.firstParameter()), arrays.get(), maxSize));
                if (rows.isPresent()) {
                    cuboid.answers.increment();
                    cuboid.usedAt = cuboids.ticker.read();
                }
                return rows;
            }
        }
        return Optional.empty();
    }

    /** Takes note of a query that the source has just run, in so many nanoseconds. It blocks. */
    public void learn(Query query, Footprint footprint, Calculator source, long nanos) {
        Cuboids.Options options = cuboids.options;
        if (!options.enabled() || nanos < options.above().toNanos() || host.progressIfWorking() == null) {
            return;
        }
        recogniser
                .recognise(query, footprint, source)
                .map(StarQuery::needs)
                .filter(needs -> needs.fact().relation().rows() >= options.minRows()
                        && covering(needs, query).isEmpty())
                .ifPresent(needs -> {
                    Family family = Family.of(needs, query);
                    Advisor advisor = advisors.get(family, first -> new Advisor(needs.fact(), cuboids.maxBytes()));
                    advisor.note(needs, nanos).ifPresent(plan -> cuboids.build(host, family, plan, advisor));
                });
    }

    /** See {@link Declared#keep}. */
    public Optional<String> keep(Query query) {
        return declared.keep(query);
    }

    /** Drops every cuboid, and all that has been learnt. */
    public void forget() {
        advisors.invalidateAll();
        endAll("Its source was purged or redefined.");
    }

    /** The smallest first. */
    private List<Cuboid> covering(Needs needs, Query query) {
        Family family = Family.of(needs, query);
        Map<Cuboid, Integer> sizes = cuboids.of(host)
                .filter(cuboid -> cuboid.family.equals(family) && cuboid.needs.covers(needs))
                .collect(Collectors.toMap(cuboid -> cuboid, cuboid -> cuboid.cells));
        return Ordering.natural().onResultOf(Functions.forMap(sizes)).sortedCopy(sizes.keySet());
    }

    private void endAll(String why) {
        cuboids.of(host).forEach(cuboid -> cuboid.end(why));
    }
}
