package dev.rekindle.systemtests.rights;

import static dev.rekindle.systemtests.rights.Office.ADMIN;
import static dev.rekindle.systemtests.rights.Office.POSTGRES;
import static dev.rekindle.systemtests.rights.Office.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.systemtests.Grpc;
import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryResponse;
import io.grpc.Context;
import io.restassured.response.Response;
import java.sql.Connection;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class UserLimitsTest {
    private static final Question ONE = Question.of("select 1");
    private static final Outcome LIMITED = new Outcome.Refusal("53400");

    @BeforeAll
    static void define() {
        Office.apply("""
                {kind: User, name: hasty, groups: limited}
                {kind: User, name: serial, groups: limited}
                {kind: User, name: patient, groups: limited}
                {kind: Grant, name: limited, on: Source/shop, to: {groups: limited}, access: read-only}
                {kind: Limit, name: all, to: {groups: limited}, rate: 100000, concurrency: 1}
                {kind: Limit, name: hasty, to: {users: hasty}, rate: 2, per: 1h}
                """);
    }

    @Test
    void aRateFollowsTheAssumedUser() {
        Endpoint hasty = ADMIN.as("hasty");
        assertThat(hasty.ask(ONE).outcome()).isEqualTo(rows("[[1]]"));
        assertThat(ADMIN.ask(ONE.with("rekindle.user", "hasty")).outcome()).isEqualTo(rows("[[1]]"));
        Response refused = Office.as(hasty).body(ONE.json()).post("/v1/query");
        Office.assertProblem(refused, 429, "rate-limited");
        assertThat(refused.header("Retry-After")).isNotNull();
    }

    @Test
    void aSlotIsHeldByAStreamAndFreedByEveryOutcome() throws Exception {
        Endpoint serial = ADMIN.as("serial");
        assertThat(serial.ask(Question.of("select 1 / 0")).outcome()).isEqualTo(new Outcome.Refusal("22012"));
        assertThat(serial.ask(Question.of("delete from t")).outcome()).isEqualTo(new Outcome.Refusal("25006"));
        assertThat(serial.ask(ONE).outcome()).isEqualTo(rows("[[1]]"));

        try (Grpc grpc = new Grpc(serial)) {
            QueryRequest large = request("select repeat('x', 1000) from generate_series(1, 60000)");
            Iterator<QueryResponse> stream = grpc.stub().streamQuery(large);
            stream.next();
            assertThat(serial.ask(ONE).outcome()).isEqualTo(LIMITED);
            stream.forEachRemaining(batch -> {});
            awaitFree(serial);

            try (Context.CancellableContext call = Context.current().withCancellation()) {
                call.call(() -> grpc.stub().streamQuery(large).next());
                assertThat(serial.ask(ONE).outcome()).isEqualTo(LIMITED);
            }
            awaitFree(serial);

            POSTGRES.execute("create table locked(n int)");
            try (Connection lock = POSTGRES.begin()) {
                Sql.execute(lock, "lock table locked");
                try (Context.CancellableContext call = Context.current().withCancellation()) {
                    call.run(() -> grpc.stub().streamQuery(request("select * from locked")));
                    Patience.until(
                            "it waits", () -> POSTGRES.number("select count(*) from pg_locks where not granted") > 0);
                    assertThat(serial.ask(ONE).outcome()).isEqualTo(LIMITED);
                }
                awaitFree(serial);
            }
        }
    }

    @Test
    void aCallerWhoLeavesDuringScreeningFreesTheSourceAndSparesTheOthers() throws Exception {
        POSTGRES.execute("create table contested as select 7 as n");
        String sql = "select n from contested";
        Endpoint serial = ADMIN.as("serial");
        CompletableFuture<Answer> other;
        try (Grpc grpc = new Grpc(serial);
                Connection lock = POSTGRES.begin()) {
            Sql.execute(lock, "lock table contested");
            String waiter = "select count(*) from pg_locks where not granted";
            try (Context.CancellableContext call = Context.current().withCancellation()) {
                call.run(() -> grpc.stub().streamQuery(request(sql)));
                Patience.until("it waits", () -> POSTGRES.number(waiter) > 0);
            }
            Patience.until("nothing waits", () -> POSTGRES.number(waiter) == 0);
            awaitFree(serial);

            try (Context.CancellableContext call = Context.current().withCancellation()) {
                call.run(() -> grpc.stub().streamQuery(request(sql)));
                Patience.until("it waits again", () -> POSTGRES.number(waiter) > 0);
                other = CompletableFuture.supplyAsync(() -> ADMIN.as("patient").ask(Question.of(sql)));
                Patience.until("both wait", () -> ADMIN.metric("rekindle_reads_waiting") == 2);
            }
            awaitFree(serial);
        }
        assertThat(other.join().outcome()).isEqualTo(rows("[[7]]"));
    }

    private static void awaitFree(Endpoint caller) {
        Patience.until("the slot is free", () -> caller.ask(ONE).outcome(), rows("[[1]]")::equals);
    }

    private static QueryRequest request(String sql) {
        return QueryRequest.newBuilder().setSource("shop").setSql(sql).build();
    }
}
