package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Service;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Try another run with {@code -Dmix.seed=N -Dmix.changes=N}. */
class RandomMixTest extends OnCluster {
    private static final long SEED = Long.getLong("mix.seed", 1);
    private static final int CHANGES = Integer.getInteger("mix.changes", 150);

    @Test
    void everyAnswerIsOneThatPostgresCouldHaveGiven() throws SQLException {
        Mix mix = Mix.run(POSTGRES, NODES, SEED, CHANGES);

        assertThat(mix.violations()).as("violations under seed %d", SEED).isEmpty();
        assertThat(mix.answers())
                .filteredOn(answer -> answer.outcome() instanceof Outcome.Failure)
                .isEmpty();
        List<Answer> hits = mix.answers().stream().filter(Answer::isHit).toList();
        assertThat(hits.size()).as("hits").isGreaterThan(mix.answers().size() / 3);
        assertThat(hits.stream().map(hit -> hit.question().strict(false)).distinct())
                .as("questions with a hit")
                .containsAll(mix.answers().stream()
                        .map(answer -> answer.question().strict(false))
                        .distinct()
                        .toList());
    }

    @Test
    void theSameMixConvictsANodeWithoutTheTicketCheck(@TempDir Path directory) throws SQLException {
        try (Service mutant = CLUSTER.startCacheNode(TicketCheckRemover.javaOption(directory))) {
            Mix mix = Mix.run(POSTGRES, List.of(mutant.endpoint()), SEED, CHANGES);
            mutant.program().stop();

            assertThat(mix.violations())
                    .anyMatch(violation -> violation.answer().isHit());
        }
    }
}
