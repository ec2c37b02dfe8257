package dev.rekindle.core.coherence;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Source;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LedgerExpiryTest {
    private static final long SECOND = 1_000_000_000;
    private static final long MIDNIGHT = 1_800_000_000_000_000L;

    private final FillToken token = FillToken.next();
    private long now = -7 * SECOND;
    private final Ledger ledger = new Ledger(
            "shop",
            Duration.ofSeconds(2),
            new Ticker() {
                @Override
                public long read() {
                    return now;
                }
            },
            event -> CompletableFuture.completedFuture(null));

    @BeforeEach
    void admit() {
        Verdict verdict =
                new Verdict(new CacheKey("key"), token, Verdict.Status.ADMITTED, Verdict.NEVER_FRESH, MIDNIGHT, null);
        ledger.apply(new Event.Verdicts("shop", new Epoch("server", 1), 0, List.of(verdict)));
    }

    @Test
    void itIsNotValidUntilTheSourcesClockHasBeenRead() {
        assertThat(ledger.isValid(token)).isFalse();
    }

    @Test
    void itExpiresOnTimeWithNoFurtherWordFromTheSource() {
        sample(MIDNIGHT - 1_000_000);
        now += SECOND - 1;
        assertThat(ledger.isValid(token)).isTrue();
        now++;
        assertThat(ledger.isValid(token)).isFalse();
    }

    @Test
    void itExpiresWhenTheSourcesClockJumpsPastIt() {
        sample(MIDNIGHT - 60_000_000);
        assertThat(ledger.isValid(token)).isTrue();
        sample(MIDNIGHT + 1);
        assertThat(ledger.isValid(token)).isFalse();
    }

    private void sample(long sourceClock) {
        ledger.sampled(now, new Source.Position("server", 1, "", sourceClock));
    }
}
