package dev.rekindle.core.coherence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.ManualTicker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ElectionTest {
    private final ManualTicker ticker = new ManualTicker();
    private final Election first = process("same", 5_000);
    private final Election second = process("same", 1_000);

    @Test
    void oneOfTwoThatStartTogetherWins() {
        beat(10, first, second);
        assertThat(Stream.of(first, second).flatMap(election -> election.won().stream()))
                .hasSize(1);
    }

    @Test
    void aNewcomerLeavesTheHolderAloneUntilItFallsSilentWhateverTheClocksSay() {
        beat(5, first);
        Epoch held = first.won().orElseThrow();
        beat(50, first, second);
        assertThat(first.won()).contains(held);

        beat(10, second);
        assertThat(second.won()).isEmpty();
        beat(5, second);
        Epoch taken = second.won().orElseThrow();
        assertThat(taken.openedAt()).isGreaterThan(held.openedAt());

        beat(50, first, second);
        assertThat(first.won()).isEmpty();
        assertThat(second.won()).contains(taken);
    }

    @Test
    void aProcessThatHearsNothingClaimsNothingAndAHolderGivesUp() {
        beat(5, first);
        for (int i = 0; i < 100; i++) {
            ticker.advance(Election.BEAT);
            assertThat(second.bid().term()).isZero();
        }
        assertThat(second.isDeafFor(Duration.ofSeconds(6))).isFalse();
        assertThat(first.isDeafFor(Duration.ofSeconds(6))).isTrue();
    }

    @Test
    void aHolderUnderAnotherDefinitionDoesNotCount() {
        Election redefined = process("other", 0);
        beat(5, first);
        beat(5, first, redefined);
        assertThat(redefined.won()).isPresent();
    }

    private Election process(String definition, long wallMillis) {
        return new Election("shop", definition, ticker, InstantSource.fixed(Instant.ofEpochMilli(wallMillis)));
    }

    private void beat(int times, Election... alive) {
        for (int i = 0; i < times; i++) {
            ticker.advance(Election.BEAT);
            Stream.of(alive)
                    .map(Election::bid)
                    .toList()
                    .forEach(bid -> Stream.of(alive).forEach(election -> election.heard(bid)));
        }
    }
}
