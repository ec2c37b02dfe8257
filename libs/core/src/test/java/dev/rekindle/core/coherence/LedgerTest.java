package dev.rekindle.core.coherence;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.ManualTicker;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final Duration BOUND = Duration.ofSeconds(2);
    private static final Epoch EPOCH = new Epoch("server", 100);
    private static final FillToken TOKEN = FillToken.next();

    private final ManualTicker ticker = new ManualTicker();
    private final List<Event> sent = new ArrayList<>();
    private final Ledger ledger = new Ledger("shop", BOUND, ticker, event -> {
        sent.add(event);
        return completedFuture(null);
    });

    @BeforeEach
    void admitOneResult() {
        sample(10);
        ledger.apply(heartbeat(EPOCH, 0, 11));
        ledger.apply(verdict(EPOCH, 1, Verdict.Status.ADMITTED, 0));
        assertThat(isServed()).isTrue();
    }

    @Test
    void hitsStopWithTheHeartbeatsAndResumeWithThem() {
        ticker.advance(BOUND.plusNanos(1));
        sample(20);
        assertThat(isServed()).isFalse();
        ledger.apply(heartbeat(EPOCH, 2, 21));
        assertThat(isServed()).isTrue();
    }

    @Test
    void aDelayedHeartbeatProvesOnlyWhenItWasWritten() {
        sample(20);
        ticker.advance(BOUND.multipliedBy(5));
        sample(90);
        ledger.apply(heartbeat(EPOCH, 2, 21));
        assertThat(isServed()).isFalse();
    }

    @Test
    void aSampleFromAnotherServerDatesNothing() {
        ticker.advance(BOUND.multipliedBy(5));
        ledger.sampled(ticker.read(), new Source.Position("restored", 5, "", 0));
        ledger.apply(heartbeat(EPOCH, 2, 21));
        assertThat(isServed()).isFalse();
    }

    @Test
    void aQuietSourceServesAStrictReadButDoesNotKeepTheStreamAlive() {
        ticker.advance(BOUND.multipliedBy(2));
        sample(11);
        assertThat(ledger.completeAt()).isEqualTo(ticker.read());
        assertThat(isServed()).isFalse();
    }

    @Test
    void aSourceIsNotQuietWhileACommitIsStillInvisible() {
        ledger.apply(new Event.Heartbeat("shop", EPOCH, 2, 12, false));
        ticker.advance(Duration.ofMillis(1));
        sample(12);
        assertThat(ledger.completeAt()).isLessThan(ticker.read());
    }

    @Test
    void aGapForgetsEverythingAndAsksForARollCall() {
        sample(20);
        ledger.apply(heartbeat(EPOCH, 3, 21));
        assertThat(isServed()).isFalse();
        assertThat(sent).containsExactly(new Event.RollCallWanted("shop"));
        ledger.apply(verdict(EPOCH, 4, Verdict.Status.ADMITTED, 0));
        assertThat(isServed()).isTrue();
    }

    @Test
    void aRepeatedAdmissionDoesNotBringAResultBack() {
        ledger.apply(verdict(EPOCH, 2, Verdict.Status.REVOKED, 0));
        ledger.apply(verdict(EPOCH, 1, Verdict.Status.ADMITTED, 0));
        assertThat(ledger.stands(TOKEN)).isFalse();
    }

    @Test
    void aNewEpochEndsEveryTicketAndDeposesTheOldOne() {
        Epoch next = new Epoch("server", 200);
        sample(20);
        ledger.apply(heartbeat(next, 0, 21));
        ledger.apply(verdict(EPOCH, 2, Verdict.Status.ADMITTED, 0));
        assertThat(ledger.stands(TOKEN)).isFalse();
        assertThat(ledger.progress().epoch()).isEqualTo(next);
    }

    @Test
    void anEpochFromASetBackClockIsFollowedOnceTheLastIsSilent() {
        Epoch earlier = new Epoch("server", 50);
        ticker.advance(BOUND.plusNanos(1));
        ledger.apply(heartbeat(earlier, 0, 21));
        assertThat(ledger.progress().epoch()).isEqualTo(earlier);
    }

    @Test
    void anOutdatedResultKeepsTheAgeOfItsLastHeartbeat() {
        long then = ticker.read();
        ledger.apply(verdict(EPOCH, 2, Verdict.Status.OUTDATED, 11));
        ticker.advance(Duration.ofSeconds(1));
        sample(20);
        ledger.apply(heartbeat(EPOCH, 3, 21));
        assertThat(isServed()).isFalse();
        assertThat(ledger.freshAt(TOKEN)).isEqualTo(then);
    }

    private boolean isServed() {
        return ledger.isTrackingAt(ticker.read()) && ledger.isValid(TOKEN);
    }

    private void sample(long position) {
        ledger.sampled(ticker.read(), new Source.Position("server", position, "", 0));
    }

    private static Event.Heartbeat heartbeat(Epoch epoch, long sequence, long position) {
        return new Event.Heartbeat("shop", epoch, sequence, position, true);
    }

    private static Event.Verdicts verdict(Epoch epoch, long sequence, Verdict.Status status, long freshAt) {
        return new Event.Verdicts(
                "shop", epoch, sequence, List.of(new Verdict(new CacheKey("key"), TOKEN, status, freshAt)));
    }
}
