package dev.rekindle.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import org.junit.jupiter.api.Test;

class RequestBudgetTest {
    @Test
    void refusesWhatDoesNotFitUntilOthersHaveFinished() {
        RequestBudget budget = new RequestBudget(48L << 20);
        RequestBudget.Share first = budget.open();
        first.growTo(1 << 19);
        first.growTo(4 << 20);

        RequestBudget.Share second = budget.open();
        second.growTo(1 << 19);
        assertThatThrownBy(() -> second.growTo(1 << 20))
                .isInstanceOfSatisfying(
                        RekindleException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.OVERLOADED));

        first.release();
        first.release();
        first.growTo(4 << 20);
        second.growTo(1 << 20);
        assertThatThrownBy(() -> budget.open().growTo(1 << 20)).isInstanceOf(RekindleException.class);
    }

    @Test
    void smallRequestsAreBoundedToo() {
        RequestBudget budget = new RequestBudget(32L << 20);
        for (int request = 0; request < 2_048; request++) {
            budget.open().growTo(10);
        }
        assertThatThrownBy(() -> budget.open().growTo(10)).hasMessageContaining("Too many requests");
    }

    @Test
    void aReplyCountsOnceUntilItsLastCallerHasIt() {
        RequestBudget budget = new RequestBudget(48L << 20);
        Object body = new Object();
        Runnable first = budget.open().hold(body, 20 << 20);
        Runnable second = budget.open().hold(body, 20 << 20);

        first.run();
        assertThatThrownBy(() -> budget.open().hold(new Object(), 20 << 20)).hasMessageContaining("large answers");
        second.run();
        budget.open().hold(new Object(), 40 << 20);
    }
}
