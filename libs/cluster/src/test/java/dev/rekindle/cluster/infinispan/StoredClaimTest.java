package dev.rekindle.cluster.infinispan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.coherence.Epoch;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Progress;
import dev.rekindle.core.coherence.ResultStore;
import org.junit.jupiter.api.Test;

class StoredClaimTest {
    @Test
    void anotherVersionsClaimIsNone() {
        ResultStore.Claim claim = new ResultStore.Claim(FillToken.next(), new Progress(new Epoch("a", 1), 2, 3), true);
        byte[] stored = StoredClaim.write(claim);
        assertThat(StoredClaim.read(stored)).contains(claim);
        stored[0]++;
        assertThat(StoredClaim.read(stored)).isEmpty();
    }
}
