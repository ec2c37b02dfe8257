package dev.rekindle.warming;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class BudgetTest {
    private final Budget budget = new Budget(new Budget.Limits(2, Duration.ofMinutes(10)), () -> Instant.EPOCH);

    @Test
    void aTimeoutPausesWarmingAndAQuickRejectionDoesNot() {
        budget.begin(10);
        budget.end(10, Outcome.of(Outcome.Kind.FAILED, 2));
        assertThat(budget.readyAt()).isZero();

        budget.begin(10);
        budget.end(10, Outcome.of(Outcome.Kind.FAILED, 30_000));
        assertThat(budget.readyAt()).isPositive();
    }
}
