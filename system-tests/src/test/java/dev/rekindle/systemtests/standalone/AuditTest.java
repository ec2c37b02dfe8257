package dev.rekindle.systemtests.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rekindle.client.CatalogClient;
import dev.rekindle.client.CatalogClient.AuditRecord;
import dev.rekindle.client.RekindleClient;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Standalone;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The audit log, through the Java client. It has a Rekindle of its own, to audit and to crash. */
class AuditTest {
    private static final Postgres POSTGRES = Shop.POSTGRES;
    private static final Standalone REKINDLE = Standalone.start(POSTGRES.url(), "--source=quiet=" + POSTGRES.url());
    private static final Endpoint ADMIN = REKINDLE.endpoint();

    @AfterAll
    static void stop() {
        REKINDLE.close();
    }

    @BeforeEach
    void define() {
        ADMIN.apply("""
                - {kind: Source, name: shop, properties: {auditReads: true}}
                - {kind: User, name: reader}
                - {kind: User, name: stranger}
                - {kind: Grant, name: reader, on: Source/shop, to: {users: reader}, access: read-only}
                """);
    }

    @Test
    void everyReadOfAnAuditedSourceIsRecordedWithoutItsLiterals() throws Exception {
        Question question = Question.of("select upper('private'), 4711 /* remark */ as n");
        ADMIN.awaitHit(question);
        ADMIN.awaitHit(question.to("quiet"));
        ADMIN.ask(Question.of("select 1 as assumed").with("rekindle.user", "reader"));

        List<AuditRecord> reads = audit(Map.of("type", "read"));
        assertThat(reads).map(AuditRecord::target).containsOnly("Source/shop");
        assertThat(reads)
                .map(AuditRecord::principal, AuditRecord::assumed, AuditRecord::action, AuditRecord::detail)
                .contains(
                        tuple("admin", null, "miss", "select upper (?), ? as n"),
                        tuple("admin", null, "hit", "select upper (?), ? as n"));
        assertThat(audit(Map.of("type", "read", "principal", "reader")))
                .map(AuditRecord::principal, AuditRecord::assumed, AuditRecord::detail)
                .containsExactly(tuple("admin", "reader", "select ? as assumed"));
    }

    @Test
    void refusalsSayWhoAskedForWhatAndHow() throws Exception {
        Endpoint stranger = ADMIN.as("stranger");
        stranger.ask(Question.of("select 'private'"));
        assertThatThrownBy(() -> client(stranger).audit(Map.of(), 1)).hasMessageContaining("administrator");
        new Endpoint(ADMIN.port(), "wrong-token").ask(Question.of("select 1"));
        ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", ADMIN.port())
                .proxyDetector(address -> null)
                .usePlaintext()
                .build();
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + stranger.token());
        assertThatThrownBy(() -> QueryServiceGrpc.newBlockingStub(channel)
                        .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                        .query(QueryRequest.newBuilder()
                                .setSource("shop")
                                .setSql("select 2")
                                .build()))
                .hasMessageContaining("NOT_FOUND");
        channel.shutdownNow();

        assertThat(client(ADMIN).audit(Map.of("type", "refusal"), 4))
                .map(AuditRecord::principal, AuditRecord::action, AuditRecord::target, AuditRecord::detail)
                .containsExactly(
                        tuple("stranger", "unknown-source", "Source/shop", "gRPC Query from 127.0.0.1: select ?"),
                        tuple(null, "unauthenticated", null, "POST /v1/query from 127.0.0.1"),
                        tuple("stranger", "access-denied", null, "GET /v1/audit from 127.0.0.1"),
                        tuple("stranger", "unknown-source", "Source/shop", "POST /v1/query from 127.0.0.1: select ?"));
    }

    @Test
    void definitionsDraftsTokensAndTheirRecordsOutliveACrash() throws Exception {
        Endpoint reader = ADMIN.as("reader");
        client(ADMIN).apply("[{kind: Folder, name: kept}, {kind: Folder, name: unfinished, draft: true}]");
        JsonNode kept = client(ADMIN).get("Folder", "kept", false);
        ADMIN.delete("Grant", "reader");
        REKINDLE.program().kill();
        REKINDLE.program().start();

        assertThat(client(ADMIN).list("Folder", false)).containsExactly(kept);
        assertThat(client(ADMIN).list("Folder", true)).hasSize(1);
        assertThat(reader.ask(Question.of("select 1").to("shop")).outcome()).isEqualTo(new Outcome.Refusal("3D000"));
        List<AuditRecord> changes = audit(Map.of("type", "change"));
        assertThat(changes.get(0))
                .extracting("principal", "action", "target")
                .containsExactly("admin", "deleted", "Grant/reader");
        assertThat(changes.toString()).contains("Token/").doesNotContain("hash", reader.token());
    }

    private static List<AuditRecord> audit(Map<String, String> filters) throws IOException, InterruptedException {
        return client(ADMIN).audit(filters, 100);
    }

    private static CatalogClient client(Endpoint endpoint) {
        return new RekindleClient(URI.create(endpoint.url()), endpoint.token()).catalog();
    }
}
