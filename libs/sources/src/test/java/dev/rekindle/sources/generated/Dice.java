package dev.rekindle.sources.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Seeded choices. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        // Neighbouring seeds would otherwise begin with nearly the same choices.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    String oneOf(String... choices) {
        return pick(List.of(choices));
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Half the time one of the first three, so that values meet. */
    <T> T favouringFirst(List<T> choices) {
        return choices.get(below(percent(50) ? Math.min(3, choices.size()) : choices.size()));
    }

    <T> List<T> several(int fewest, int most, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = fewest + below(most - fewest + 1); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }
}
