package dev.rekindle.cluster.infinispan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.cluster.Deployment;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Ports;
import java.util.List;
import org.junit.jupiter.api.Test;

class MembershipTest {
    private static final CacheKey KEY = new CacheKey("key");
    private static final Result RESULT = new Result(List.of(), new Rows(new byte[200_000]));

    @Test
    void onlyPeersWithTheSecretShareResults() {
        List<Integer> ports = List.of(Ports.free(), Ports.free(), Ports.free());
        List<String> peers = ports.stream().map(Ports::address).toList();
        FillToken token = FillToken.next();
        try (InfinispanStore first = join("the shared secret", ports.get(0), peers);
                InfinispanStore second = join("the shared secret", ports.get(1), peers)) {
            Patience.until("the peers have met", () -> first.members() == 2 && second.members() == 2);
            Patience.until("a result is shared", () -> {
                first.publish(KEY, token, RESULT).join();
                return second.latest(KEY).join().isPresent()
                        && second.result(token).join().isPresent();
            });
            try (InfinispanStore stranger = join("some other secret", ports.get(2), peers)) {
                assertThat(stranger.members()).isEqualTo(1);
                assertThat(stranger.result(token).join()).isEmpty();
                assertThat(first.members()).isEqualTo(2);
            }
        }
    }

    @Test
    void withoutPeersItOpensNoPort() throws Exception {
        try (var channel =
                new Membership(new Deployment("test", "the shared secret"), "127.0.0.1", 7800, List.of()).channel()) {
            assertThat(channel.getProtocolStack().getTransport().getName()).isEqualTo("SHARED_LOOPBACK");
        }
        try (InfinispanStore alone = join("the shared secret", 7800, List.of())) {
            assertThat(alone.members()).isEqualTo(1);
        }
    }

    private static InfinispanStore join(String secret, int port, List<String> peers) {
        InfinispanStore store = new InfinispanStore(
                new Membership(new Deployment("test", secret), "127.0.0.1", port, peers),
                new InfinispanStore.Capacity(1 << 20, 10));
        Patience.until("it has joined", store::hasJoined);
        return store;
    }
}
