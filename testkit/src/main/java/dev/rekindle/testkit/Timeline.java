package dev.rekindle.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The states that something has gone through. Each counts as current from before the change that made it was sent, until
 * the next change had returned. Times are those of {@link System#nanoTime}. Not thread-safe.
 */
public final class Timeline<T> {
    private final List<State<T>> states = new ArrayList<>();

    public record State<T>(String cause, long earliestStart, long latestStart, T value) {}

    public Timeline(T first) {
        long now = System.nanoTime();
        add("the start", now, now, first);
    }

    public void add(String cause, long sentAt, long returnedAt, T value) {
        states.add(new State<>(cause, sentAt, returnedAt, value));
    }

    /** Those that may have been current at some moment between the two, oldest first. There is at least one. */
    public List<State<T>> between(long from, long to) {
        int first = last(state -> state.latestStart() - from < 0);
        return states.subList(first, Math.max(first, last(state -> state.earliestStart() - to <= 0)) + 1);
    }

    /** For a test that holds up to some state, and for none after it. */
    private int last(Predicate<State<T>> test) {
        int low = 0;
        for (int high = states.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (test.test(states.get(middle))) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
