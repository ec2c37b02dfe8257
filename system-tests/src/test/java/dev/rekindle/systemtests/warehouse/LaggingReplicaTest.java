package dev.rekindle.systemtests.warehouse;

import static dev.rekindle.systemtests.warehouse.Warehouse.ENDPOINT;
import static dev.rekindle.systemtests.warehouse.Warehouse.POSTGRES;
import static dev.rekindle.systemtests.warehouse.Warehouse.STANDBY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.systemtests.cluster.Counter;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Judge;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Readers;
import dev.rekindle.testkit.Unchecked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The primary judges the answers of a source whose queries run on its standby. */
class LaggingReplicaTest {
    @Test
    void hitsMissesAndUncachedAnswersHoldWhatThePrimaryHas() {
        Counter counter = Counter.create(POSTGRES, "lagging");
        Question cached = counter.question().to("replica");
        Question uncached = Question.of(cached.sql() + " WHERE random() >= 0").to("replica");
        try (Judge judge = new Judge(POSTGRES, Warehouse.BOUND, List.of(cached, uncached));
                Readers readers = Readers.start(List.of(ENDPOINT), judge.questions(), 0)) {
            List<Answer> own = new ArrayList<>();
            for (int round = 0; round < 4; round++) {
                // The later commits are announced while the fill that the first one caused waits for the standby.
                for (int commit = 0; commit < 3; commit++) {
                    judge.commit(counter.increment());
                    Unchecked.sleep(Duration.ofMillis(40));
                }
                own.add(ENDPOINT.ask(cached.strict(true)));
                own.add(ENDPOINT.awaitHit(cached.strict(true)));
            }
            readers.close();

            assertThat(own).noneMatch(answer -> answer.outcome() instanceof Outcome.Failure);
            assertThat(judge.violations(own)).isEmpty();
            assertThat(judge.violations(readers.answers())).isEmpty();
        }
        assertThat(POSTGRES.calls("max\\s*\\(.*" + counter.table())).isZero();
    }

    @Test
    void whileReplayIsPausedValidResultsAreServedAndOthersRefused() {
        Counter quiet = Counter.create(POSTGRES, "quiet");
        Counter written = Counter.create(POSTGRES, "written");
        ENDPOINT.apply("{kind: Source, name: replica, replicaWait: 1s}");
        ENDPOINT.awaitHit(quiet.question().to("replica"));
        ENDPOINT.awaitHit(written.question().to("replica"));
        STANDBY.pauseReplay();
        try {
            POSTGRES.execute(written.increment());

            assertThat(ENDPOINT.ask(written.question().to("replica").strict(true))
                            .outcome())
                    .isInstanceOfSatisfying(
                            Outcome.Failure.class,
                            failure -> assertThat(failure.detail()).contains("Its replay is paused"));
            ENDPOINT.awaitHit(quiet.question().to("replica").strict(true));
        } finally {
            STANDBY.resumeReplay();
            ENDPOINT.delete("Source", "replica");
        }
        assertThat(ENDPOINT.awaitHit(written.question().to("replica")).outcome())
                .isEqualTo(Counter.rows(1));
    }
}
