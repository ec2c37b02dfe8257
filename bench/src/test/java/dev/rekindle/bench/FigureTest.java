package dev.rekindle.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FigureTest {
    @Test
    void missesItsTargetOnlyBeyondTheLimit() {
        Figure figure = Figure.of("lag", 20, "ms");
        assertThat(figure.atMost(20).atLeast(20).meetsTarget()).isTrue();
        assertThat(figure.atLeast(21).meetsTarget()).isFalse();
        assertThat(figure.atMost(19).line()).endsWith("target <= 19: MISSED");
    }

    @Test
    void percentilesGoByNearestRank() {
        Samples samples = new Samples();
        IntStream.rangeClosed(1, 200).forEach(n -> samples.add(201 - n));
        assertThat(samples.percentile(50)).isEqualTo(100);
        assertThat(samples.percentile(99)).isEqualTo(198);
        assertThat(samples.percentile(100)).isEqualTo(200);
    }
}
