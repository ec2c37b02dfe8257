package dev.rekindle.cluster.infinispan;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BreakerTest {
    private final AtomicLong now = new AtomicLong();
    private final Breaker breaker = new Breaker(new Ticker() {
        @Override
        public long read() {
            return now.get();
        }
    });

    @Test
    void whileAPeerIsSilentOnlyOneTryASecondWaitsForIt() {
        for (int late = 0; late < 3; late++) {
            assertThat(breaker.mayTry()).isTrue();
            assertThatThrownBy(breaker.watch(Duration.ZERO, new CompletableFuture<>())::join)
                    .hasCauseInstanceOf(TimeoutException.class);
        }
        assertThat(breaker.mayTry()).isFalse();
        now.addAndGet(SECONDS.toNanos(1));
        assertThat(List.of(breaker.mayTry(), breaker.mayTry())).containsExactly(true, false);

        breaker.watch(Duration.ofSeconds(1), completedFuture(true)).join();
        assertThat(breaker.mayTry()).isTrue();
    }
}
