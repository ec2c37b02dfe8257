package dev.rekindle.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JudgeTest {
    private static final Postgres POSTGRES = Postgres.start();
    private static final Duration BOUND = Duration.ofHours(1);
    private static final Question PRICE = Question.of("SELECT price FROM item");
    private static final Outcome OLD = new Outcome.Rows("[[1.50]]");
    private static final Outcome NEW = new Outcome.Rows("[[2.50]]");

    private Judge judge;
    private long beforeCommit;

    @BeforeEach
    void changeThePrice() {
        POSTGRES.execute("DROP TABLE IF EXISTS item; CREATE TABLE item AS SELECT 1.50 AS price");
        judge = new Judge(POSTGRES, BOUND, List.of(PRICE));
        beforeCommit = System.nanoTime();
        judge.commit("UPDATE item SET price = 2.50");
    }

    @AfterEach
    void closeJudge() {
        judge.close();
    }

    @AfterAll
    static void stop() {
        POSTGRES.close();
    }

    @Test
    void anOldAnswerPassesOnlyInsideTheBound() {
        assertThat(passes(PRICE, OLD, System.nanoTime())).isTrue();
        assertThat(passes(PRICE, OLD, System.nanoTime() + BOUND.toNanos())).isFalse();
    }

    @Test
    void aStrictAnswerMustHoldEveryEarlierCommit() {
        assertThat(passes(PRICE.strict(true), NEW, System.nanoTime())).isTrue();
        assertThat(passes(PRICE.strict(true), OLD, System.nanoTime())).isFalse();
        assertThat(passes(PRICE.strict(true), OLD, beforeCommit)).isTrue();
    }

    @Test
    void anAnswerIsHeldToTheStalenessThatItStates() {
        long now = System.nanoTime();
        Answer boast = new Answer(PRICE, OLD, "", Optional.of(Duration.ZERO), now, now);
        assertThat(judge.violations(List.of(boast)))
                .containsExactly(new Judge.Violation(boast, NEW, "UPDATE item SET price = 2.50"));
    }

    @Test
    void anAnswerFromTheFutureOrWithAnotherScaleFails() {
        assertThat(passes(PRICE, NEW, beforeCommit)).isFalse();
        assertThat(passes(PRICE, new Outcome.Rows("[[2.5]]"), System.nanoTime()))
                .isFalse();
    }

    @Test
    void aRefusalPassesOnlyOncePostgresRefuses() {
        Outcome undefinedTable = new Outcome.Refusal("42P01");
        assertThat(passes(PRICE, undefinedTable, System.nanoTime())).isFalse();
        judge.commit("DROP TABLE item");
        assertThat(passes(PRICE, undefinedTable, System.nanoTime())).isTrue();
    }

    private boolean passes(Question question, Outcome outcome, long at) {
        return judge.violations(List.of(new Answer(question, outcome, "", Optional.empty(), at, at)))
                .isEmpty();
    }
}
