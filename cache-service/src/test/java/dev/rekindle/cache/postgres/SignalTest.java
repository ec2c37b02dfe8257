package dev.rekindle.cache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SignalTest {
    @Test
    void anotherVersionsSignalIsNone() {
        Signal signal = new Signal(7, true, Signal.Sender.USER, "viewer");
        byte[] sent = signal.toBytes();
        assertThat(Signal.fromBytes(sent)).contains(signal);
        sent[0]++;
        assertThat(Signal.fromBytes(sent)).isEmpty();
    }
}
