package dev.rekindle.bench;

import java.util.List;

/**
 * Measures Rekindle beside a baseline. To add one, write a class in this package whose name ends in {@code Benchmark}:
 * {@code bench/run cold-hits} runs {@code ColdHitsBenchmark}.
 */
interface Benchmark {
    /** A quick run must end within three minutes. */
    List<Figure> run(boolean quick) throws Exception;
}
