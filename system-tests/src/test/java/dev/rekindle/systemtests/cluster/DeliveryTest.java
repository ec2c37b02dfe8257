package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.client.ProblemException;
import dev.rekindle.client.RekindleClient;
import dev.rekindle.client.RekindleClient.Request;
import dev.rekindle.client.Watch;
import dev.rekindle.systemtests.ArrowTable;
import dev.rekindle.testkit.Question;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeliveryTest extends OnCluster {
    @Test
    void theServicesOwnJarServesArrow() {
        byte[] stream = query(as(FIRST).accept(ArrowTable.MEDIA_TYPE), Question.of("select 7, 1.50"))
                .extract()
                .asByteArray();
        assertThat(ArrowTable.read(stream).rows()).containsExactly(List.of("7", "1.50"));
    }

    @Test
    void aWatchOutlastsTheStreamAndIsRevokedFromAnotherNode() throws Exception {
        POSTGRES.execute("create table delivered as select 1 n");
        FIRST.apply("""
                {kind: User, name: watcher}
                ---
                {kind: Grant, name: watcher, on: Source/shop, to: {users: [watcher]}, access: read-only}
                """);
        RekindleClient client =
                new RekindleClient(URI.create(SECOND.url()), FIRST.as("watcher").token());
        try (Watch watch = client.watch(new Request("shop", "select n from delivered"), null)) {
            assertThat(value(watch)).isEqualTo(1);

            CLUSTER.captureProxy().freeze();
            for (int n = 2; n <= 3; n++) {
                POSTGRES.execute("update delivered set n = " + n);
                assertThat(value(watch)).isEqualTo(n);
            }

            healCluster();
            POSTGRES.execute("update delivered set n = 4");
            assertThat(value(watch)).isEqualTo(4);

            FIRST.delete("Grant", "watcher");
            POSTGRES.execute("update delivered set n = 5");
            assertThatThrownBy(watch::next).isInstanceOf(ProblemException.class);
        }
    }

    private static int value(Watch watch) throws IOException {
        return watch.next().result().at("/rows/0/0").asInt();
    }
}
