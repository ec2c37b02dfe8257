package dev.rekindle.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Compares the policies on the same weeks and the same budget. The planner was tuned on the seeds 1 and 2. */
final class WarmingWeek {
    private static final List<Integer> LIST_SIZES = List.of(250, 500, 750, 1_000, 1_500, 2_000);

    private WarmingWeek() {}

    static List<Figure> measure(List<Integer> seeds) {
        List<Office> offices = seeds.stream().map(Office::new).toList();
        ModelledCache.Score none = total(offices, cache -> new ModelledCache.Policy() {});
        ModelledCache.Score planned = total(offices, PlannedWarming::new);
        ModelledCache.Score everything = total(offices, cache -> new ListedWarming(cache, 0));
        Map.Entry<Integer, ModelledCache.Score> top = LIST_SIZES.stream()
                .map(size -> Map.entry(size, total(offices, cache -> new ListedWarming(cache, size))))
                .min(Comparator.comparingLong(scored -> scored.getValue().waits()))
                .orElseThrow();
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.of("repeated reads in a week", (double) none.repeatedReads() / seeds.size(), ""));
        List.of(
                        Map.entry("no warming", none),
                        Map.entry("top %d, the best size".formatted(top.getKey()), top.getValue()),
                        Map.entry("everything", everything),
                        Map.entry("planned", planned))
                .forEach(scored -> {
                    ModelledCache.Score score = scored.getValue();
                    figures.add(Figure.of(
                            scored.getKey() + ": reads that wait", 100.0 * score.waits() / score.repeatedReads(), "%"));
                    figures.add(
                            Figure.of(scored.getKey() + ": warming a week", score.warmingHours() / seeds.size(), "h"));
                });
        double rival = (double) Math.min(everything.waits(), top.getValue().waits());
        figures.add(Figure.of("fewer waits than with no warming", (double) none.waits() / planned.waits(), "x")
                .atLeast(10));
        figures.add(Figure.of("fewer waits than the better rival", rival / planned.waits(), "x")
                .atLeast(2));
        return figures;
    }

    private static ModelledCache.Score total(
            List<Office> offices, Function<ModelledCache, ModelledCache.Policy> policy) {
        return offices.stream()
                .map(office -> new ModelledCache(office).play(policy))
                .reduce((one, other) -> new ModelledCache.Score(
                        one.repeatedReads() + other.repeatedReads(),
                        one.waits() + other.waits(),
                        one.warmingHours() + other.warmingHours()))
                .orElseThrow();
    }
}
