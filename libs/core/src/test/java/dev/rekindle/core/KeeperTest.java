package dev.rekindle.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeeperTest {
    private final List<String> evicted = new ArrayList<>();
    private final Keeper<String, Integer> keeper = new Keeper<>(300, (key, value) -> evicted.add(key));

    @Test
    void theCheapTheLargeAndTheUnreadGoFirst() {
        keeper.put("cheap", 0, 50, 10);
        keeper.put("read", 0, 50, 100);
        keeper.put("unread", 0, 50, 100);
        keeper.put("large", 0, 150, 100);
        IntStream.range(0, 10).forEach(n -> keeper.get("read"));
        IntStream.range(0, 5).forEach(n -> keeper.put("costly" + n, 0, 50, 1_000));
        assertThat(evicted).containsExactly("cheap", "large", "unread");
        assertThat(keeper.bytes()).isEqualTo(300);
    }

    @Test
    void aScanOfCheapResultsSparesACostlyOneButNotForEver() {
        keeper.put("costly", 0, 100, 10_000);
        IntStream.range(0, 500).forEach(n -> keeper.put("scan" + n, 0, 100, 10));
        assertThat(evicted).doesNotContain("costly");
        IntStream.range(500, 5_000).forEach(n -> keeper.put("scan" + n, 0, 100, 10));
        assertThat(evicted).contains("costly");
    }

    @Test
    void growthCountsAndWhatCanNeverFitTakesNothingWithIt() {
        keeper.put("small", 1, 100, 1);
        keeper.put("grows", 2, 100, 1_000_000);
        keeper.resize("grows", 2, 301);
        assertThat(evicted).containsExactly("grows");
        assertThat(keeper.bytes()).isEqualTo(100);
    }
}
