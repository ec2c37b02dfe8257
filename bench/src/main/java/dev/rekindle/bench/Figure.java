package dev.rekindle.bench;

import java.math.BigDecimal;
import java.util.Locale;

/** A measurement, and the range in which it meets its target. */
record Figure(String name, double value, String unit, double least, double most) {
    /** With no target. */
    static Figure of(String name, double value, String unit) {
        return new Figure(name, value, unit, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    Figure atLeast(double target) {
        return new Figure(name, value, unit, target, most);
    }

    Figure atMost(double target) {
        return new Figure(name, value, unit, least, target);
    }

    boolean meetsTarget() {
        return least <= value && value <= most;
    }

    String line() {
        String target = limit(">=", least) + limit("<=", most);
        String verdict = target.isEmpty() ? "" : "target" + target + (meetsTarget() ? ": met" : ": MISSED");
        return String.format(Locale.ROOT, "%-48s %9.2f %-4s %s", name, value, unit, verdict)
                .stripTrailing();
    }

    private static String limit(String relation, double limit) {
        return Double.isFinite(limit)
                ? String.format(
                        Locale.ROOT,
                        " %s %s",
                        relation,
                        BigDecimal.valueOf(limit).stripTrailingZeros().toPlainString())
                : "";
    }
}
