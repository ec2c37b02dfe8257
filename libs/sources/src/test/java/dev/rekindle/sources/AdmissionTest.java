package dev.rekindle.sources;

import static dev.rekindle.core.query.Source.Lane.BACKGROUND;
import static dev.rekindle.core.query.Source.Lane.READER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.Threads;
import dev.rekindle.core.query.Source;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private final ScheduledExecutorService timer = Threads.timer("test");
    private final Admission admission =
            new Admission("shop", new SourceSettings.Pool(2, Duration.ofHours(1), Duration.ZERO, 10, 1), timer);

    @AfterEach
    void stopTimer() {
        timer.shutdownNow();
    }

    @Test
    void backgroundWorkStaysWithinItsBudgetAndGivesWayToReaders() {
        assertThat(enter(BACKGROUND)).isCompleted();
        CompletableFuture<Void> warming = enter(BACKGROUND);
        assertThat(enter(READER)).isCompleted();
        CompletableFuture<Void> reader = enter(READER);

        admission.leave(BACKGROUND);
        assertThat(reader).isCompleted();
        assertThat(warming).isNotDone();
        admission.leave(READER);
        assertThat(warming).isCompleted();
    }

    @Test
    void aCallerWhoLeavesTheQueueTakesNoConnection() {
        enter(READER);
        enter(READER);
        Cancellation cancellation = new Cancellation();
        CompletableFuture<Void> gone = admission.enter(READER, cancellation);
        cancellation.cancel();
        admission.leave(READER);
        assertThat(gone).isCompletedExceptionally();
        assertThat(admission.running()).isEqualTo(1);
    }

    @Test
    void aHigherLimitAdmitsThoseWaitingAndALowerOneLetsQueriesFinish() {
        enter(READER);
        enter(READER);
        CompletableFuture<Void> third = enter(READER);
        admission.limit(new SourceSettings.Pool(3, Duration.ofHours(1), Duration.ZERO, 10, 1));
        assertThat(third).isCompleted();

        admission.limit(new SourceSettings.Pool(1, Duration.ofHours(1), Duration.ZERO, 10, 1));
        CompletableFuture<Void> fourth = enter(READER);
        admission.leave(READER);
        admission.leave(READER);
        assertThat(fourth).isNotDone();
        admission.leave(READER);
        assertThat(fourth).isCompleted();
    }

    private CompletableFuture<Void> enter(Source.Lane lane) {
        return admission.enter(lane, new Cancellation());
    }
}
