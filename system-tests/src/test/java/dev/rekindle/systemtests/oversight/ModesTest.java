package dev.rekindle.systemtests.oversight;

import static dev.rekindle.systemtests.oversight.Observed.ADMIN;
import static dev.rekindle.systemtests.oversight.Observed.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import io.restassured.RestAssured;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ModesTest {
    private static final String SLOTS = "select count(*) from pg_replication_slots";
    private static final String SHADOWS = "rekindle_shadow_reads_total\\{outcome=\"%s\",source=\"trial\"";

    @AfterEach
    void switchOn() {
        ADMIN.apply("{kind: Source, name: trial, mode: on}");
    }

    @Test
    void aSourceThatIsOffIsOnlyPassedThrough() {
        POSTGRES.execute("create table switched as select 1 n");
        Question question = Question.of("select sum(n) from switched").to("trial");
        ADMIN.awaitHit(question);

        ADMIN.apply("{kind: Source, name: trial, mode: off}");
        assertThat(ADMIN.ask(question).has("detail=switched-off")).isTrue();
        Patience.until("only the other source is streamed", () -> POSTGRES.number(SLOTS) == 1);
        POSTGRES.execute("insert into switched values (2)");
        assertThat(ADMIN.ask(question).outcome()).isEqualTo(new Outcome.Rows("[[3]]"));

        switchOn();
        assertThat(ADMIN.ask(question).outcome()).isEqualTo(new Outcome.Rows("[[3]]"));
        assertThat(ADMIN.awaitHit(question).outcome()).isEqualTo(new Outcome.Rows("[[3]]"));
    }

    @Test
    void aSourceThatIsOffStillFollowsItsSessionDefaults() {
        ADMIN.apply("{kind: Source, name: trial, mode: off}");
        Question question =
                Question.of("select current_setting('app.flavour', true)").to("trial");
        assertThat(ADMIN.ask(question).outcome()).isEqualTo(new Outcome.Rows("[[null]]"));

        POSTGRES.executeAsSuperuser("alter role app set app.flavour = 'new'");
        Patience.until(
                "it has the new default", () -> ADMIN.ask(question).outcome(), new Outcome.Rows("[[\"new\"]]")::equals);
    }

    @Test
    void shadowReadsComeFromTheSourceAndShowWhatWouldBeSaved() {
        POSTGRES.execute("create table shadowed as select 1 n");
        Question question = Question.of("select sum(n) from shadowed").to("trial");
        ADMIN.apply("{kind: Source, name: trial, mode: shadow}");
        Patience.until("it would have been a hit", () -> ADMIN.ask(question), answer -> answer.has("detail=shadow"));

        for (int sum = 2; sum < 20; sum++) {
            POSTGRES.execute("insert into shadowed values (1)");
            Answer answer = ADMIN.ask(question);
            assertThat(answer.isHit()).isFalse();
            assertThat(answer.outcome()).isEqualTo(new Outcome.Rows("[[" + sum + "]]"));
        }
        assertThat(ADMIN.metric(SHADOWS.formatted("agreed"))).isPositive();
        assertThat(ADMIN.metric(SHADOWS.formatted("mismatch"))).isZero();
        String report = RestAssured.given()
                .header("Authorization", "Bearer " + ADMIN.token())
                .get(ADMIN.url() + "/v1/sources")
                .asString();
        assertThat(Json.read(report).at("/sources/1/shadow/savedSeconds").asDouble())
                .isPositive();
    }

    @Test
    void aRolloutGivesSomeCallersAnotherMode() {
        ADMIN.apply("""
                {kind: Source, name: trial, mode: shadow}
                ---
                {kind: Group, name: pilots}
                ---
                {kind: User, name: keen, groups: pilots}
                ---
                {kind: User, name: wary, groups: pilots}
                ---
                {kind: Grant, name: pilots, on: Source/trial, to: {groups: pilots}, access: read-only}
                ---
                {kind: Rollout, name: pilots, to: {groups: pilots}, source: trial, mode: on}
                ---
                {kind: Rollout, name: wary, to: {users: wary}, mode: off}""");
        Question question = Question.of("select 'rolled out'").to("trial");
        Endpoint keen = ADMIN.as("keen");

        keen.awaitHit(question);
        assertThat(ADMIN.as("wary").ask(question).has("detail=switched-off")).isTrue();
        Patience.until("others are in shadow", () -> ADMIN.ask(question), answer -> answer.has("detail=shadow"));
        ADMIN.apply("{kind: Source, name: trial, mode: off}");
        assertThat(keen.ask(question).has("detail=switched-off")).isTrue();
    }
}
