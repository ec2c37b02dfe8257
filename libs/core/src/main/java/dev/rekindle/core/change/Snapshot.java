package dev.rekindle.core.change;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;

/**
 * Which transactions had finished at one moment.
 *
 * @param horizon none from this id on had
 * @param running nor had these earlier ones
 */
public record Snapshot(long horizon, Set<Long> running) {
    public static final Snapshot SEES_NOTHING = new Snapshot(Long.MIN_VALUE, Set.of());

    public Snapshot {
        running = Set.copyOf(running);
    }

    /** Reads a {@code pg_snapshot}, which is written {@code xmin:xmax:running,…}. */
    public static Snapshot parse(String text) {
        List<Long> ids = Splitter.on(CharMatcher.anyOf(":,"))
                .omitEmptyStrings()
                .splitToStream(text)
                .map(Long::valueOf)
                .toList();
        return new Snapshot(ids.get(1), Set.copyOf(ids.subList(2, ids.size())));
    }

    public boolean sees(long transactionId) {
        return transactionId < horizon && !running.contains(transactionId);
    }
}
