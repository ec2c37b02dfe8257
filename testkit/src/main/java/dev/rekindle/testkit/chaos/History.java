package dev.rekindle.testkit.chaos;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Unchecked;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Every answer that a run got, in a file at 25 bytes each. Each distinct outcome is kept once, in memory. */
final class History {
    private static final int BUFFER = 1 << 16;

    private final Path file;
    private final DataOutputStream out;
    private final List<Outcome> outcomes = new ArrayList<>();
    private final Map<String, Integer> outcomeIds = new HashMap<>();
    private volatile long answers;
    private long records;

    History(Path file) {
        this.file = file;
        out = Unchecked.get(() -> new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), BUFFER)));
    }

    /** Not counting failures. */
    long answers() {
        return answers;
    }

    synchronized void add(int ask, long sentAt, Pipeline.Reply reply) throws IOException {
        int outcome = outcomeIds.computeIfAbsent(reply.body(), body -> {
            outcomes.add(Outcome.of(reply.status(), body));
            return outcomes.size() - 1;
        });
        out.writeLong(sentAt);
        out.writeLong(reply.receivedAt());
        out.writeInt(outcome);
        out.writeShort(reply.staleness() > Short.MAX_VALUE ? -1 : (int) reply.staleness());
        out.writeShort(ask);
        out.writeBoolean(reply.hit());
        records++;
        answers = answers + (outcomes.get(outcome) instanceof Outcome.Failure ? 0 : 1);
    }

    /** Ends the recording, and reads it back. */
    synchronized void replay(List<Ask> asks, BiConsumer<Ask, Answer> reader) throws IOException {
        out.close();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER))) {
            for (long left = records; left > 0; left--) {
                long sentAt = in.readLong();
                long receivedAt = in.readLong();
                Outcome outcome = outcomes.get(in.readInt());
                short stated = in.readShort();
                Ask ask = asks.get(in.readShort());
                String status = in.readBoolean() ? "Rekindle; hit" : "";
                Optional<Duration> staleness = stated < 0 ? Optional.empty() : Optional.of(Duration.ofMillis(stated));
                reader.accept(ask, new Answer(ask.question(), outcome, status, staleness, sentAt, receivedAt));
            }
        }
    }
}
