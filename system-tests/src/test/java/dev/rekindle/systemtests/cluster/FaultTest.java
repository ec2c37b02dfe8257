package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Program;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever breaks, no answer is older than the bound, and hits come back without anyone's help. */
class FaultTest extends UnderTraffic {
    @Test
    void theReplicationConnectionIsKilled() {
        String kill = "SELECT count(pg_terminate_backend(active_pid)) FROM pg_replication_slots";
        assertThat(POSTGRES.number(kill)).isPositive();

        traffic.outdateCachedResult();
        traffic.nextAnswers(NODES);

        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    @Test
    void capturesConnectionsAreCut() {
        CLUSTER.captureProxy().cut();

        traffic.outdateCachedResult();
        traffic.nextAnswers(NODES);

        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    @Test
    void theReplicationConnectionFreezesForAWhile() {
        CLUSTER.captureProxy().freeze();

        traffic.outdateCachedResult();
        assertThatBothNodesAskTheSourceAndSayWhy();

        CLUSTER.captureProxy().thaw();
        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    @Test
    void theReplicationConnectionFreezesForGood() {
        CLUSTER.captureProxy().freezeOpenConnections();

        traffic.outdateCachedResult();
        traffic.nextAnswers(NODES);

        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    @Test
    void postgresRestarts() {
        traffic.restartPostgres();

        traffic.outdateCachedResult();
        traffic.nextAnswers(NODES);

        traffic.assertRecoveryWithoutStaleAnswers();
    }

    @Test
    void theBrokerDies() {
        Program broker = CLUSTER.broker().program();
        broker.kill();

        traffic.outdateCachedResult();
        assertThatBothNodesAskTheSourceAndSayWhy();

        broker.start();
        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    @Test
    void invalidationServiceDiesAndLeavesNoSlot() {
        Program service = CLUSTER.invalidation().program();
        assertThat(slots()).isPositive();
        service.kill();

        traffic.outdateCachedResult();
        assertThatBothNodesAskTheSourceAndSayWhy();
        Patience.until("no slot holds back the source's log", FaultTest::slots, count -> count == 0);

        service.start();
        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    @Test
    void invalidationServiceIsPaused() {
        Program service = CLUSTER.invalidation().program();
        service.pause();

        traffic.outdateCachedResult();
        assertThatBothNodesAskTheSourceAndSayWhy();

        service.resume();
        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    @Test
    void aCacheNodeIsPausedAndWakesWithOldBeliefs() {
        Program second = CLUSTER.cacheNodes().get(1).program();
        second.pause();

        traffic.outdateCachedResult();
        traffic.askWithoutWaiting(SECOND);
        traffic.nextAnswers(List.of(FIRST));

        second.resume();
        assertRecoveryWithoutStaleAnswersOrErrors();
    }

    private static long slots() {
        return POSTGRES.number("SELECT count(*) FROM pg_replication_slots");
    }
}
