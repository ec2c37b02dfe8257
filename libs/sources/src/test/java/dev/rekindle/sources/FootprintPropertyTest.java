package dev.rekindle.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.RekindleException;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.sources.generated.World;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Whenever PostgreSQL's answer changes, the footprint matched the change. A case is one query and one random
 * transaction. Each query also meets one large change aimed at everything outside its footprint, which is far more
 * likely to find a footprint that is too small.
 *
 * <p>{@code -Dfootprints.cases} sets the length of the run, and {@code -Dfootprints.seed} its first schema.
 */
class FootprintPropertyTest {
    private static final int QUERIES = 40;
    private static final int CHANGES = 30;

    private long queries;
    private long followed;
    private long cases;
    private long changed;
    private long kept;

    @Test
    void aChangedAnswerIsAlwaysMatched() throws SQLException {
        long firstSeed = Long.getLong("footprints.seed", 1);
        long seed = firstSeed;
        try (Postgres postgres =
                        Postgres.start("jit = off", "pg_stat_statements.track = none", "synchronous_commit = off");
                Connection writer = postgres.connectAsSuperuser()) {
            Sql.execute(writer, "create role reader; grant reader to app");
            while (cases < Long.getLong("footprints.cases", 8_000)) {
                World world = new World(seed, writer);
                try (Analyst analyst = new Analyst(postgres);
                        Session judge = Session.open(Address.parse(postgres.url()), "judge")) {
                    world.settings()
                            .forEach((name, value) ->
                                    judge.all(Command.of("select set_config($1, $2, false)", name, value)));
                    judge.timeout(Duration.ZERO);
                    play(seed++, world, analyst, judge);
                }
            }
        }
        System.out.printf(
                "Footprints, seeds %d to %d: %d queries, %d followed; %d cases, %d changed the answer, %d kept (%d%% of the rest)%n",
                firstSeed, seed - 1, queries, followed, cases, changed, kept, 100 * kept / (cases - changed));
        assertThat(followed).as("queries followed").isGreaterThan(queries * 9 / 10);
        assertThat(changed).as("answers changed").isGreaterThan(cases / 20);
        assertThat(kept).as("results kept").isGreaterThan((cases - changed) * 2 / 3);
    }

    private record Cached(Query query, List<String> answer, Footprint footprint) {
        boolean hasExpired() {
            return System.currentTimeMillis() >= footprint.expiresAt() / 1_000;
        }

        void requireStillRight(@Nullable List<String> present, long seed, World world) {
            assertThat(present == null || present.equals(answer) || hasExpired())
                    .withFailMessage(() ->
                            "Seed %d, after%n%s;%nwith %s and %s,%n%s%nwent from %s to %s, but its footprint was %s"
                                    .formatted(
                                            seed,
                                            world,
                                            query.settings(),
                                            query.params(),
                                            query.sql(),
                                            answer,
                                            present,
                                            footprint.reads()))
                    .isTrue();
        }
    }

    private void play(long seed, World world, Analyst analyst, Session judge) throws SQLException {
        List<Cached> cache = new ArrayList<>();
        while (cache.size() < QUERIES) {
            Query query = world.query();
            List<String> answer = answer(judge, query);
            // An empty answer seldom changes, so it tests little.
            if (answer != null && (!answer.isEmpty() || query.sql().length() % 3 == 0)) {
                queries++;
                // One that reads the clock and is not followed is not cached.
                if (!(analyst.cacheability(query) instanceof Cacheability.Cacheable cacheable)) {
                    continue;
                }
                Footprint footprint = cacheable.footprint();
                Cached entry = new Cached(query, answer, footprint);
                world.withChangesThatMiss(footprint, () -> entry.requireStillRight(answer(judge, query), seed, world));
                cache.add(entry);
                followed += footprint.reads().stream().anyMatch(read -> read.columns() != null) ? 1 : 0;
            }
        }
        for (int i = 0; i < CHANGES; i++) {
            Transaction transaction = world.change();
            List<Cached> next = new ArrayList<>();
            for (Cached entry : transaction.changes().isEmpty() ? List.<Cached>of() : cache) {
                List<String> answer = answer(judge, entry.query());
                if (answer == null) {
                    continue;
                }
                boolean dropped = entry.footprint().mayBeAffectedBy(transaction) || entry.hasExpired();
                if (!dropped) {
                    entry.requireStillRight(answer, seed, world);
                }
                cases++;
                changed += answer.equals(entry.answer()) ? 0 : 1;
                kept += dropped ? 0 : 1;
                // Only a footprint with join keys depends on the data, and that takes two occurrences.
                boolean refills = dropped && entry.footprint().reads().size() > 1;
                next.add(new Cached(
                        entry.query(), answer, refills ? analyst.footprint(entry.query()) : entry.footprint()));
            }
            cache = transaction.changes().isEmpty() ? cache : next;
        }
    }

    /** Null if the query fails. Among values that a collation holds equal, the source may show any. */
    private static @Nullable List<String> answer(Session judge, Query query) {
        try {
            Command command = new Command("select q::text from (" + query.sql() + ") q", query.params(), null);
            return judge.all(command).stream()
                    .map(row -> row.text(0).toLowerCase(Locale.ROOT))
                    .sorted()
                    .toList();
        } catch (RekindleException refused) {
            assertThat(judge.isReady()).as(refused.getMessage()).isTrue();
            return null;
        }
    }
}
