package dev.rekindle.systemtests.standalone;

import static dev.rekindle.systemtests.standalone.Shop.ENDPOINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Unchecked;
import dev.rekindle.v1.CacheStatus;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryResponse;
import dev.rekindle.v1.QueryServiceGrpc;
import dev.rekindle.v1.Value;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.reflection.v1alpha.ServerReflectionGrpc;
import io.grpc.reflection.v1alpha.ServerReflectionRequest;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.Iterator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcTest {
    private static final ManagedChannel CHANNEL = ManagedChannelBuilder.forAddress("127.0.0.1", ENDPOINT.port())
            .proxyDetector(address -> null)
            .usePlaintext()
            .build();

    @AfterAll
    static void disconnect() {
        CHANNEL.shutdownNow();
    }

    @Test
    void sharesItsResultsWithRestAndSeesChanges() {
        Shop.POSTGRES.execute("create table calls as select 1.50 n, null::text absent, '' blank, array[1] list");
        ENDPOINT.awaitHit(Question.of("select * from calls"));

        QueryResponse hit = admin().query(request("select * from calls").build());
        assertThat(hit.getStatus().getOutcome()).isEqualTo(CacheStatus.Outcome.HIT);
        assertThat(hit.getColumnsList())
                .map(column -> column.getName() + " " + column.getType())
                .containsExactly("n numeric", "absent text", "blank text", "list integer[]");
        assertThat(hit.getRows(0).getValuesList())
                .containsExactly(text("1.50"), Value.getDefaultInstance(), text(""), text("{1}"));

        Shop.POSTGRES.execute("update calls set n = 2");
        Shop.catchUp();
        QueryResponse stale = admin().query(
                        request("select * from calls").setMaxStaleSeconds(600).build());
        assertThat(stale.getStatus().getOutcome()).isEqualTo(CacheStatus.Outcome.STALE);
        QueryResponse fresh =
                admin().query(request("select * from calls").setStrict(true).build());
        assertThat(fresh.getStatus().getOutcome()).isEqualTo(CacheStatus.Outcome.MISS);
        assertThat(fresh.getRows(0).getValues(0)).isEqualTo(text("2"));
    }

    @Test
    void takesParametersAndSettingsAndExplainsABypass() {
        QueryResponse response = admin().query(
                        request("select $1::int + 1, $2::text, current_setting('app.x'), random() < 2")
                                .addParams(text("41"))
                                .addParams(Value.getDefaultInstance())
                                .putSettings("app.x", "y")
                                .build());
        assertThat(response.getRows(0).getValuesList())
                .containsExactly(text("42"), Value.getDefaultInstance(), text("y"), text("t"));
        assertThat(response.getStatus().getReason()).isEqualTo("volatile-function");
        assertThat(response.getStatus().getExplanation()).contains("random()");
    }

    @ParameterizedTest
    @CsvSource({"0, HIT", "10000, HIT", "1000000, BYPASS"})
    void streamsEveryRowInOrderToASlowReader(int rows, CacheStatus.Outcome outcome) {
        String sql = "select n, repeat('x', 100) from generate_series(1, %d) n".formatted(rows);
        if (outcome == CacheStatus.Outcome.HIT) {
            ENDPOINT.awaitHit(Question.of(sql));
        }
        Iterator<QueryResponse> messages = admin().streamQuery(request(sql).build());
        QueryResponse head = messages.next();
        assertThat(head.getColumnsCount()).isEqualTo(2);
        assertThat(head.getStatus().getOutcome()).isEqualTo(outcome);
        if (outcome == CacheStatus.Outcome.BYPASS) {
            Unchecked.sleep(Duration.ofSeconds(3));
            Shop.POSTGRES.awaitRunning(sql, 1);
        }
        int seen = 0;
        while (messages.hasNext()) {
            QueryResponse batch = messages.next();
            assertThat(batch.getRows(0).getValues(0)).isEqualTo(text(Integer.toString(seen + 1)));
            seen += batch.getRowsCount();
        }
        assertThat(seen).isEqualTo(rows);
    }

    @Test
    void failuresCarryTheirCodeAndSqlState() {
        assertFails(() -> admin().query(request("delete from t").build()), Status.Code.FAILED_PRECONDITION, "25006");
        assertFails(
                () -> admin().streamQuery(request("select * from absent").build())
                        .next(),
                Status.Code.INVALID_ARGUMENT,
                "42P01");
        assertFails(() -> admin().query(request("select 1").setSource("nope").build()), Status.Code.NOT_FOUND, "3D000");
        assertFails(
                () -> admin().query(request("select repeat('x', 999) from generate_series(1, 9999)")
                        .build()),
                Status.Code.RESOURCE_EXHAUSTED,
                "54000");
        assertFails(() -> as("wrong").query(request("select 1").build()), Status.Code.UNAUTHENTICATED, "28000");
        assertFails(
                () -> QueryServiceGrpc.newBlockingStub(CHANNEL)
                        .streamQuery(request("select 1").build())
                        .next(),
                Status.Code.UNAUTHENTICATED,
                "28000");
    }

    @Test
    void cancellingACallCancelsItsQuery() {
        try (Context.CancellableContext call = Context.current().withCancellation()) {
            call.run(() -> admin().streamQuery(
                            request("select pg_sleep(600) called_off").build()));
            Shop.POSTGRES.awaitRunning("called_off", 1);
        }
        Shop.POSTGRES.awaitRunning("called_off", 0);
    }

    @Test
    void reflectionDescribesTheService() throws Exception {
        var call = ServerReflectionGrpc.newBlockingV2Stub(CHANNEL).serverReflectionInfo();
        call.write(ServerReflectionRequest.newBuilder()
                .setFileContainingSymbol("rekindle.v1.QueryService")
                .build());
        assertThat(call.read()
                        .getFileDescriptorResponse()
                        .getFileDescriptorProto(0)
                        .toStringUtf8())
                .contains("StreamQuery");
        call.halfClose();
    }

    private static void assertFails(Runnable call, Status.Code code, String sqlState) {
        assertThatThrownBy(call::run).isInstanceOfSatisfying(StatusRuntimeException.class, failure -> {
            assertThat(failure.getStatus().getCode()).isEqualTo(code);
            assertThat(failure.getTrailers().get(key("rekindle-sqlstate"))).isEqualTo(sqlState);
        });
    }

    private static QueryServiceGrpc.QueryServiceBlockingStub admin() {
        return as(ENDPOINT.token());
    }

    private static QueryServiceGrpc.QueryServiceBlockingStub as(String token) {
        Metadata headers = new Metadata();
        headers.put(key("authorization"), "Bearer " + token);
        return QueryServiceGrpc.newBlockingStub(CHANNEL)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                .withDeadlineAfter(Patience.LIMIT.multipliedBy(2));
    }

    private static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    private static QueryRequest.Builder request(String sql) {
        return QueryRequest.newBuilder().setSource("shop").setSql(sql);
    }

    private static Value text(String text) {
        return Value.newBuilder().setText(text).build();
    }
}
