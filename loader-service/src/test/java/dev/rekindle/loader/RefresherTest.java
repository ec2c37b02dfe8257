package dev.rekindle.loader;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Query;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RefresherTest {
    private static final Duration QUARTER = Duration.ofMinutes(15);
    private static final Duration IDLE = Duration.ofMinutes(20);
    private static final Duration DAY = Duration.ofDays(1);

    private final AtomicLong now = new AtomicLong();
    private final Fake host = new Fake();
    private final Refresher refresher = new Refresher(host, new Ticker() {
        @Override
        public long read() {
            return now.get();
        }
    });

    private record Started(String sql, long second, CompletableFuture<Long> outcome) {}

    private final class Fake implements Refresher.Host {
        final List<Started> started = new ArrayList<>();
        final List<Object> dropped = new ArrayList<>();
        final List<FillToken> retired = new ArrayList<>();
        Supplier<CompletableFuture<Long>> outcome = () -> completedFuture(now.get());
        int budget = 2;
        long withdrawnBefore;
        boolean first = true;

        @Override
        public CompletableFuture<Long> refresh(Query query, long unlessBegunAfter) {
            CompletableFuture<Long> next = outcome.get();
            started.add(new Started(query.sql(), NANOSECONDS.toSeconds(now.get()), next));
            return next;
        }

        @Override
        public boolean stillAllows(long revision) {
            return revision >= withdrawnBefore;
        }

        @Override
        public boolean isFirstFor(CacheKey key) {
            return first;
        }

        @Override
        public int budget() {
            return budget;
        }

        @Override
        public Duration idleAfter() {
            return IDLE;
        }

        @Override
        public void release(FillToken token) {
            dropped.add(token);
        }

        @Override
        public void retire(FillToken token) {
            retired.add(token);
        }

        @Override
        public void revoke(CacheKey key) {
            dropped.add(key);
        }
    }

    @Test
    void resultsThatWereFilledTogetherAreRefreshedApartAndInTime() {
        IntStream.range(0, 100).forEach(i -> read("q" + i, QUARTER, IDLE));
        pass(QUARTER);
        assertThat(host.started).hasSize(100).allMatch(refresh -> refresh.second() >= 12 * 60);
        assertThat(host.started.stream().map(Started::second).distinct()).hasSizeGreaterThan(50);
    }

    @Test
    void whatNobodyReadsIsDroppedAndLeftAlone() {
        FillToken read = admit("read");
        FillToken neverHeardOf = admit("unheard");
        admit("kept");
        read("read", QUARTER, IDLE);
        pass(IDLE.minusSeconds(1));
        assertThat(host.dropped).isEmpty();
        FillToken refreshed = admit("read");
        read("kept", DAY, IDLE);
        pass(QUARTER);
        assertThat(host.dropped).containsExactlyInAnyOrder(neverHeardOf, refreshed);
        assertThat(host.retired).containsExactly(read);
        assertThat(host.started).hasSize(1);
    }

    @Test
    void aRefreshRetiresEveryEarlierResultButNotItsOwn() {
        List<FillToken> earlier = List.of(admit("q"), admit("q"));
        read("q", QUARTER, IDLE);
        host.outcome = CompletableFuture::new;
        pass(QUARTER);
        admit("q");
        assertThat(host.retired).isEmpty();
        host.started.get(0).outcome().complete(now.get());
        assertThat(host.retired).containsExactlyInAnyOrderElementsOf(earlier);
    }

    @Test
    void theShortestIntervalHoldsOnlyWhileItsReadersRead() {
        read("q", Duration.ofHours(1), DAY);
        read("q", Duration.ofMinutes(1), Duration.ofMinutes(5));
        pass(Duration.ofMinutes(45));
        assertThat(host.started).hasSizeBetween(5, 6).allMatch(refresh -> refresh.second() <= 300);
    }

    @Test
    void newTimesReplaceThoseOfAnEarlierDefinition() {
        FillToken token = admit("q");
        read("q", QUARTER, DAY);
        host.withdrawnBefore = 1;
        read("q", QUARTER, Duration.ofMinutes(1));
        pass(Duration.ofMinutes(2));
        assertThat(host.dropped).containsExactly(token);
    }

    @Test
    void continuousRefreshesKeepToTheBudgetAndTakeTurns() {
        host.outcome = CompletableFuture::new;
        List.of("a", "b", "c").forEach(sql -> read(sql, Duration.ZERO, IDLE));
        pass(Duration.ofSeconds(5));
        assertThat(host.started).hasSize(2);
        host.started.get(0).outcome().complete(now.get());
        pass(Duration.ofSeconds(1));
        assertThat(host.started).extracting(Started::sql).containsExactly("a", "b", "c");
    }

    @Test
    void nothingStartsWithoutABudgetOrForAWithdrawnRight() {
        read("q", Duration.ofMinutes(1), DAY);
        host.budget = 0;
        pass(QUARTER);
        host.budget = 2;
        host.withdrawnBefore = 1;
        pass(QUARTER);
        assertThat(host.started).isEmpty();
        read("q", Duration.ofMinutes(1), DAY);
        pass(Duration.ofMinutes(1));
        assertThat(host.started).hasSize(1);
    }

    @Test
    void aFailureIsRetriedLessAndLessOftenAndARefusalEndsTheResult() {
        host.outcome = () -> failedFuture(new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, "down"));
        read("q", Duration.ZERO, DAY);
        pass(Duration.ofSeconds(70));
        assertThat(host.started).extracting(Started::second).containsExactly(1L, 2L, 4L, 8L, 16L, 32L, 62L);
        assertThat(host.dropped).isEmpty();

        host.outcome = () -> failedFuture(new RekindleException(ErrorCode.ACCESS_DENIED, "revoked"));
        pass(QUARTER);
        assertThat(host.started).hasSize(8);
        assertThat(host.dropped).containsExactly(new CacheKey("q"));
    }

    @Test
    void aLoaderThatIsNotFirstLooksLater() {
        host.first = false;
        read("q", Duration.ZERO, DAY);
        refresher.startDue();
        assertThat(host.started).isEmpty();
        pass(Duration.ofSeconds(1));
        assertThat(host.started).hasSize(1);
    }

    private void read(String sql, Duration every, Duration idleAfter) {
        refresher.wanted(new Event.ResultWanted(
                "shop",
                "",
                new CacheKey(sql),
                new Query("shop", sql),
                host.withdrawnBefore,
                0,
                every.toMillis(),
                idleAfter.toMillis()));
    }

    private FillToken admit(String sql) {
        FillToken token = FillToken.next();
        refresher.ruled(new Verdict(new CacheKey(sql), token, Verdict.Status.ADMITTED, Verdict.NEVER_FRESH));
        return token;
    }

    private void pass(Duration time) {
        for (long second = 0; second < time.toSeconds(); second++) {
            now.addAndGet(SECONDS.toNanos(1));
            refresher.startDue();
            refresher.inspect();
        }
    }
}
