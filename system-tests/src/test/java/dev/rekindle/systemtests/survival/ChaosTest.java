package dev.rekindle.systemtests.survival;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.chaos.Chaos;
import dev.rekindle.testkit.chaos.Findings;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Try another run with {@code -Dchaos.seed=N -Dchaos.faults=N}. */
class ChaosTest extends OnFleet {
    @Test
    void theCheckerAcquitsTheFleetAndConvictsANodeWithoutTheWatermarkCheck() throws IOException {
        try (Chaos chaos = new Chaos(FLEET, Long.getLong("chaos.seed", 1), System.out::println)) {
            Findings found =
                    chaos.run(Integer.getInteger("chaos.faults", 6), 50_000).findings();
            assertThat(found.examples()).isEmpty();
            assertThat(found.hits()).isGreaterThan(found.reads() / 2);

            Findings control = chaos.runWithoutWatermarkCheck();
            assertThat(control.count(Findings.Offence.BEYOND_THE_BOUND)).isPositive();
            assertThat(control.count(Findings.Offence.FORBIDDEN_ROWS)).isPositive();
        }
    }
}
