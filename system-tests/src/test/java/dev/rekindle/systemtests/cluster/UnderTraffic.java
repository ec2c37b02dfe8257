package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Tests that break something while {@link Traffic} runs. */
abstract class UnderTraffic extends OnCluster {
    Traffic traffic;

    @BeforeEach
    void startTraffic() {
        traffic = new Traffic(CLUSTER);
    }

    @AfterEach
    void stopTraffic() {
        if (traffic != null) {
            traffic.close();
        }
    }

    void assertThatBothNodesAskTheSourceAndSayWhy() {
        assertThat(traffic.nextAnswers(NODES))
                .allSatisfy(answer -> assertThat(answer.cacheStatus()).contains("fwd=bypass; detail=not-tracking"));
    }

    /** While the source is up, a fault may cost speed, but no request. */
    void assertRecoveryWithoutStaleAnswersOrErrors() {
        traffic.assertRecoveryWithoutStaleAnswers();
        assertThat(traffic.failures()).isEmpty();
    }
}
