package dev.rekindle.loader;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Query;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RewarmerTest {
    private final List<Long> delays = new CopyOnWriteArrayList<>();
    private final List<String> warmed = new CopyOnWriteArrayList<>();
    private Supplier<CompletableFuture<Boolean>> source = () -> completedFuture(true);

    /** Notes each delay, and skips it. */
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1) {
        @Override
        public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            if (delay > 0) {
                delays.add(unit.toMillis(delay));
            }
            return super.schedule(task, 0, unit);
        }
    };

    private final Rewarmer rewarmer = new Rewarmer(
            (query, revision) -> {
                warmed.add(query.sql());
                return source.get();
            },
            key -> !key.digest().equals("another's"),
            new Rewarmer.Policy(2, Duration.ofHours(1), 2),
            timer);

    @AfterEach
    void stopTimer() {
        timer.shutdownNow();
    }

    @Test
    void aQueryIsWarmedOnlyOnceItRepeatsEvenIfTheDropCameFirst() throws Exception {
        read("a", 0, 1);
        drop("a");
        drop("never read");
        assertThat(warmed).isEmpty();
        read("a", 1, 0);
        read("a", 5, 0);
        assertThat(warmed).containsExactly("a");
    }

    @Test
    void warmingThatNobodyReadsBacksOffAndStopsUntilTheNextHit() throws Exception {
        read("a", 0, 2);
        for (int change = 0; change < 20; change++) {
            drop("a");
        }
        assertThat(delays).containsExactly(20L, 60L, 180L, 540L, 1_620L, 4_860L);
        read("a", 1, 0);
        assertThat(delays).hasSize(7).endsWith(20L);
    }

    @Test
    void noMoreRunAtOnceThanTheBudgetAllows() throws Exception {
        CompletableFuture<Boolean> slow = new CompletableFuture<>();
        source = () -> slow;
        for (String sql : List.of("a", "b", "c")) {
            read(sql, 2, 0);
        }
        assertThat(warmed).containsExactly("a", "b");
        slow.complete(true);
        settle();
        assertThat(warmed).containsExactly("a", "b", "c");
    }

    @Test
    void anotherLoadersKeyIsWarmedOnlyAfterItHasHadItsTurn() throws Exception {
        read("another's", 2, 0);
        assertThat(delays).containsExactly(1_020L);
        assertThat(warmed).containsExactly("another's");
    }

    @Test
    void aRejectedQueryIsNotRetried() throws Exception {
        source = () -> CompletableFuture.failedFuture(new RekindleException(ErrorCode.ACCESS_DENIED, "revoked"));
        read("a", 2, 0);
        assertThat(warmed).containsExactly("a");
    }

    private void read(String sql, long hits, long misses) throws Exception {
        rewarmer.read(List.of(new Event.Reads(new CacheKey(sql), new Query("shop", sql), hits, misses, 0)));
        settle();
    }

    private void drop(String sql) throws Exception {
        rewarmer.dropped(new CacheKey(sql));
        settle();
    }

    private void settle() throws Exception {
        while (!timer.submit(() -> timer.getQueue().isEmpty()).get()) {
            Thread.onSpinWait();
        }
    }
}
