package dev.rekindle.catalog.history;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Counts by five-minute slot. It holds only the slots in which something happened, and only the latest so many of those. */
public final class Timeline {
    public static final Duration SLOT = Duration.ofMinutes(5);
    public static final Timeline EMPTY = new Timeline(new int[0], new int[0]);

    /** A week without a gap, or many weeks of office hours. */
    public static final int MAX_SLOTS = 2_304;

    private final int[] slots;
    private final int[] counts;

    private Timeline(int[] slots, int[] counts) {
        this.slots = slots;
        this.counts = counts;
    }

    public static Timeline of(Instant time, long count) {
        return count <= 0 ? EMPTY : new Timeline(new int[] {slotOf(time)}, new int[] {Ints.saturatedCast(count)});
    }

    /** Takes positive counts by {@link #slotOf slot}. */
    public static Timeline of(SortedMap<Integer, Long> counts) {
        Timeline all = new Timeline(
                Ints.toArray(counts.keySet()),
                counts.values().stream().mapToInt(Ints::saturatedCast).toArray());
        return all.part(0, counts.size());
    }

    /** Slots are numbered from 1970. */
    public static int slotOf(Instant time) {
        return Ints.saturatedCast(Math.floorDiv(time.getEpochSecond(), SLOT.toSeconds()));
    }

    /** How many slots have a count. They are indexed from the earliest. */
    public int size() {
        return slots.length;
    }

    public Instant start(int index) {
        return Instant.ofEpochSecond(slots[index] * SLOT.toSeconds());
    }

    public int count(int index) {
        return counts[index];
    }

    public long total() {
        return Arrays.stream(counts).asLongStream().sum();
    }

    /** From the start of the first slot to that of the last. */
    public Duration span() {
        return size() == 0 ? Duration.ZERO : Duration.between(start(0), start(size() - 1));
    }

    public Timeline plus(Timeline other) {
        return merge(other, IntMath::saturatedAdd);
    }

    /** Each slot gets the greater count, so doing it again changes nothing. */
    public Timeline max(Timeline other) {
        return merge(other, Math::max);
    }

    public Timeline since(Instant time) {
        int found = Arrays.binarySearch(slots, slotOf(time));
        return part(found < 0 ? -found - 1 : found, size());
    }

    private Timeline merge(Timeline other, IntBinaryOperator both) {
        if (other.size() == 0) {
            return this;
        }
        int[] mergedSlots = new int[size() + other.size()];
        int[] mergedCounts = new int[mergedSlots.length];
        int length = 0;
        int own = 0;
        int theirs = 0;
        while (own < size() || theirs < other.size()) {
            int order =
                    own == size() ? 1 : theirs == other.size() ? -1 : Integer.compare(slots[own], other.slots[theirs]);
            mergedSlots[length] = order <= 0 ? slots[own] : other.slots[theirs];
            int first = order <= 0 ? counts[own++] : 0;
            int second = order >= 0 ? other.counts[theirs++] : 0;
            mergedCounts[length++] = both.applyAsInt(first, second);
        }
        return new Timeline(mergedSlots, mergedCounts).part(0, length);
    }

    private Timeline part(int from, int to) {
        int start = Math.max(from, to - MAX_SLOTS);
        return start == 0 && to == size()
                ? this
                : new Timeline(Arrays.copyOfRange(slots, start, to), Arrays.copyOfRange(counts, start, to));
    }

    /** The stored form: for each slot, its distance from the one before, and its count. */
    @JsonValue
    int[] steps() {
        int[] steps = new int[2 * size()];
        for (int i = 0; i < size(); i++) {
            steps[2 * i] = slots[i] - (i == 0 ? 0 : slots[i - 1]);
            steps[2 * i + 1] = counts[i];
        }
        return steps;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Timeline ofSteps(int[] steps) {
        int[] slots = new int[steps.length / 2];
        int[] counts = new int[slots.length];
        for (int i = 0; i < slots.length; i++) {
            slots[i] = steps[2 * i] + (i == 0 ? 0 : slots[i - 1]);
            counts[i] = steps[2 * i + 1];
        }
        return new Timeline(slots, counts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Timeline that && Arrays.equals(slots, that.slots) && Arrays.equals(counts, that.counts);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(slots);
    }

    @Override
    public String toString() {
        return Arrays.toString(steps());
    }
}
