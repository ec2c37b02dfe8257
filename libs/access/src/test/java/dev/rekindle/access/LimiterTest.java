package dev.rekindle.access;

import static dev.rekindle.access.Rig.assertRefused;
import static dev.rekindle.core.ErrorCode.RATE_LIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LimiterTest {
    private final Limiter limiter = new Limiter();
    private final Rig rig = new Rig("""
            {kind: User, name: one, groups: slow}
            {kind: User, name: two}
            {kind: Limit, name: a, to: {groups: everyone}, rate: 100, per: 1h, concurrency: 2}
            {kind: Limit, name: b, to: {groups: slow}, rate: 2, per: 1h, concurrency: 1}
            """);

    @Test
    void theLowestLimitHoldsEachUserApart() {
        Limiter.Slot first = limiter.enter(rig.as("one"));
        assertRefused(RATE_LIMITED, "at most 1", () -> limiter.enter(rig.as("one")));
        first.release();
        Limiter.Slot second = limiter.enter(rig.as("one"));
        first.release();
        assertRefused(RATE_LIMITED, "at most 1", () -> limiter.enter(rig.as("one")));
        second.release();

        rig.apply("{kind: Group, name: unrelated}");
        assertRefused(RATE_LIMITED, "faster", () -> limiter.enter(rig.as("one")));
        assertRefused(RATE_LIMITED, "faster", () -> limiter.enter(rig.as("one")));

        limiter.enter(rig.as("two"));
        limiter.enter(rig.as("two"));
        assertRefused(RATE_LIMITED, "at most 2", () -> limiter.enter(rig.as("two")));
        assertThat(limiter.enter(rig.admin())).isSameAs(Limiter.Slot.UNCOUNTED);
    }
}
