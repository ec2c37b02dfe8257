package dev.rekindle.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.hash.HashCode;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.coherence.Witness;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.tracking.Probe;
import dev.rekindle.core.tracking.QuietHours;
import dev.rekindle.core.tracking.Timing;
import dev.rekindle.core.tracking.Tracking;
import dev.rekindle.runtime.SourceDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProbeFeedTest {
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final List<String> TABLES = List.of("Sales");

    private final AtomicLong now = new AtomicLong();
    private final Fake fake = new Fake();
    private final ProbeFeed feed = new ProbeFeed(
            fake,
            fake,
            new Ticker() {
                @Override
                public long read() {
                    return now.get();
                }
            },
            () -> Instant.EPOCH.plusNanos(now.get()));

    private record Poll(CompletableFuture<HashCode> answer, Cancellation cancellation) {}

    @Test
    void itIsPolledOnlyWhileItsTablesAreReadAndItsFirstAnswerIsAChange() {
        fake.read = Set.of(new TableName("public", "stores"));
        assertThat(witnessAfter(INTERVAL).upTo()).isEqualTo(Witness.NOT_YET);
        assertThat(fake.polls).isEmpty();

        fake.read = Set.of(new TableName("public", "sales"));
        assertThat(witnessAfter(Duration.ZERO).upTo()).isEqualTo(Witness.NOT_YET);
        long startedAt = fake.clock();
        now.addAndGet(1_000_000);
        answer(1);
        assertThat(fake.changes).containsExactly(TABLES);
        assertThat(witnessAfter(Duration.ZERO).upTo()).isEqualTo(startedAt);
        assertThat(fake.polls).hasSize(1);
    }

    @Test
    void onlyAnotherAnswerIsAChangeEvenAfterAPause() {
        poll(1);
        poll(1);
        Set<TableName> read = fake.read;
        fake.read = Set.of();
        assertThat(witnessAfter(INTERVAL).upTo()).isEqualTo(Witness.NOT_YET);
        fake.read = read;
        poll(1);
        assertThat(fake.changes).hasSize(1);
        poll(2);
        assertThat(fake.changes).hasSize(2);
    }

    @Test
    void oneThatHangsIsCancelledAndItsLateAnswerIgnored() {
        poll(1);
        witnessAfter(INTERVAL);
        assertThat(witnessAfter(INTERVAL.plusMillis(1)).problem()).contains("Sales did not answer within 10000 ms");
        assertThat(Iterables.getLast(fake.polls).cancellation().isCancelled()).isTrue();
        answer(1);
        assertThat(witnessAfter(Duration.ZERO).problem()).isNotNull();
        poll(1);
        assertThat(witnessAfter(Duration.ZERO).problem()).isNull();
    }

    @Test
    void aFailureQuotesNoValue() {
        witnessAfter(INTERVAL);
        fake.polls
                .get(0)
                .answer()
                .completeExceptionally(
                        new RekindleException(ErrorCode.QUERY_REJECTED, "22P02", "invalid input syntax: secret", null));
        assertThat(witnessAfter(Duration.ZERO).problem()).contains("22P02").doesNotContain("secret");
    }

    @Test
    void quietHoursStopItAndVouchForNothing() {
        poll(1);
        now.set(Duration.ofHours(1).toNanos());
        assertThat(feed.catchUp()).isEmpty();
        assertThat(fake.polls).hasSize(1);
        assertThat(fake.rested).isTrue();
        now.set(Duration.ofHours(2).toNanos());
        poll(2);
        assertThat(fake.changes).hasSize(2);
    }

    private Witness witnessAfter(Duration time) {
        now.addAndGet(time.toNanos());
        return Iterables.getOnlyElement(feed.catchUp());
    }

    private void poll(int value) {
        witnessAfter(INTERVAL);
        answer(value);
    }

    private void answer(int value) {
        Iterables.getLast(fake.polls).answer().complete(HashCode.fromInt(value));
    }

    private final class Fake implements Feed.Host, Prober {
        final List<Poll> polls = new ArrayList<>();
        final List<List<String>> changes = new ArrayList<>();
        Set<TableName> read = Set.of(new TableName("public", "sales"));
        boolean rested;

        @Override
        public SourceDefinition source() {
            return Shop.trackedBy(new Tracking(
                    Tracking.Kind.PROBE,
                    Timing.NONE,
                    List.of(new Probe(TABLES, "select max(updated_at) from sales", INTERVAL)),
                    List.of(QuietHours.parse("01:00-02:00 UTC"))));
        }

        @Override
        public long clock() {
            return now.get() / 1_000;
        }

        @Override
        public Set<TableName> tablesRead() {
            return read;
        }

        @Override
        public void changed(List<Transaction> transactions) {
            throw new AssertionError("A probe knows of no commits.");
        }

        @Override
        public void changedAnything() {
            throw new AssertionError("A probe revokes nothing.");
        }

        @Override
        public void changedRowsOf(List<String> tables) {
            changes.add(tables);
        }

        @Override
        public CompletableFuture<HashCode> poll(Probe probe, Cancellation cancellation) {
            polls.add(new Poll(new CompletableFuture<>(), cancellation));
            return Iterables.getLast(polls).answer();
        }

        @Override
        public void rest() {
            rested = true;
        }

        @Override
        public void end(Throwable reason) {
            throw new AssertionError(reason);
        }

        @Override
        public void requestHeartbeat() {}

        @Override
        public void close() {}
    }
}
