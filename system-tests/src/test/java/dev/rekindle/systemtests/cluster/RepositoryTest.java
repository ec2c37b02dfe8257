package dev.rekindle.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Proxy;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Service;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** The shared repository, as separate services use it. */
class RepositoryTest extends OnCluster {
    @Test
    void aForgedEventDropsResultsAndGrantsNothing() {
        Counter counter = Counter.create(POSTGRES, "forged");
        FIRST.apply("{kind: User, name: forger}");
        Endpoint forger = FIRST.as("forger");
        FIRST.awaitHit(counter.lenientQuestion());
        double revision = FIRST.metric("rekindle_catalog_revision");

        String grant =
                "{\"kind\": \"Grant\", \"name\": \"forged\", \"on\": \"Source/lenient\", \"access\": \"read-only\","
                        + " \"to\": {\"users\": [\"forger\"]}, \"repository\": \"another\", \"revision\": 99999}";
        CLUSTER.broker()
                .send(List.of(
                        event("rekindle.catalog", "dev.rekindle.catalog-revision", grant),
                        event("rekindle.announcements", "dev.rekindle.catalog-changed", grant)));
        Patience.until(
                "the table has been read again",
                () -> FIRST.ask(counter.lenientQuestion()).isHit() && counter.sourceQueries() > 1);

        assertThat(forger.ask(counter.lenientQuestion()).outcome()).isEqualTo(new Outcome.Refusal("3D000"));
        assertThat(FIRST.metric("rekindle_catalog_revision")).isEqualTo(revision);
    }

    @Test
    void anOutsideEventHasEveryNodeReadTheRepositoryAgain() {
        FIRST.apply("{kind: Folder, name: edited, description: before}");
        CLUSTER.repository()
                .execute(
                        "UPDATE rekindle_entities SET document = replace(document, 'before', 'after') WHERE name = 'edited'");
        CLUSTER.broker().send(List.of(event("rekindle.announcements", "dev.rekindle.catalog-changed", "{}")));
        NODES.forEach(node -> Patience.until(
                "the node has read it",
                () -> as(node).get("/v1/catalog/Folder/edited").asString().contains("after")));
    }

    @Test
    void aNodeStartsWithoutItsRepositoryAndServesOnlyTheAdministrator() {
        FIRST.apply("{kind: User, name: early}");
        String token = FIRST.as("early").token();
        try (Proxy proxy = Proxy.to(CLUSTER.repository().port())) {
            proxy.freeze();
            try (Service node = CLUSTER.startCacheNode(
                    "-Drekindle.repository.url=" + CLUSTER.repository().urlThrough(proxy.port()))) {
                Endpoint early = new Endpoint(node.endpoint().port(), token);
                assertThat(node.endpoint().ask(Question.of("select 1")).outcome())
                        .isEqualTo(new Outcome.Rows("[[1]]"));
                assertThat(as(early).get("/v1/catalog/Folder").asString()).contains("rights-unconfirmed");
                assertThat(as(node.endpoint()).get("/v1/catalog/User").asString())
                        .contains("repository-unavailable");
                assertThat(as(node.endpoint())
                                .body("{}")
                                .put("/v1/catalog/Folder/late")
                                .statusCode())
                        .isEqualTo(503);

                proxy.thaw();
                Patience.until(
                        "it has the catalog",
                        () -> as(early).get("/v1/catalog/Folder").statusCode() == 200);
                node.program().stop();
            }
        }
    }

    @Test
    void aServiceWithNoRepositoryDoesNotStart() {
        assertThatThrownBy(() -> CLUSTER.startCacheNode("-Drekindle.repository.url="))
                .hasStackTraceContaining("Set rekindle.repository.url");
    }

    private static ProducerRecord<byte[], byte[]> event(String topic, String type, String data) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, 0, null, data.getBytes(UTF_8));
        Map.of(
                        "ce_specversion",
                        "1.0",
                        "ce_id",
                        "1",
                        "ce_source",
                        "/hr",
                        "ce_type",
                        type,
                        "content-type",
                        "application/json")
                .forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        return record;
    }
}
