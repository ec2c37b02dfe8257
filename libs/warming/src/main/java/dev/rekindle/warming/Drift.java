package dev.rekindle.warming;

import static java.util.Objects.requireNonNull;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a query's dates follow the day on which it is asked. Each date keeps the rules that every day so far has agreed with. */
final class Drift {
    private final List<Set<Rule>> rules = new ArrayList<>();
    private List<LocalDate> dates;
    private LocalDate day;
    private boolean confirmed;

    /** In order of preference, for a query that moves at all. */
    private enum Rule {
        MONTH,
        QUARTER,
        YEAR,
        DAY,
        SAME_DAY_OF_MONTH,
        WEEK_FROM_MONDAY,
        WEEK_FROM_SUNDAY,
        FIXED;

        /** Where a date that was asked for on one day is on another, or null if the rule cannot apply to it. */
        @Nullable
        LocalDate move(LocalDate date, LocalDate from, LocalDate to) {
            return switch (this) {
                case MONTH -> byPeriod(date, from, to, day -> day.withDayOfMonth(1));
                case QUARTER -> byPeriod(date, from, to, day -> day.with(IsoFields.DAY_OF_QUARTER, 1));
                case YEAR -> byPeriod(date, from, to, day -> day.withDayOfYear(1));
                case DAY -> date.plusDays(ChronoUnit.DAYS.between(from, to));
                case SAME_DAY_OF_MONTH -> {
                    long months = ChronoUnit.MONTHS.between(from.withDayOfMonth(1), date.withDayOfMonth(1));
                    yield from.plusMonths(months).equals(date) ? to.plusMonths(months) : null;
                }
                case WEEK_FROM_MONDAY -> byWeek(date, from, to, DayOfWeek.MONDAY);
                case WEEK_FROM_SUNDAY -> byWeek(date, from, to, DayOfWeek.SUNDAY);
                case FIXED -> date;
            };
        }

        private static @Nullable LocalDate byPeriod(
                LocalDate date, LocalDate from, LocalDate to, UnaryOperator<LocalDate> start) {
            long months = ChronoUnit.MONTHS.between(start.apply(from), start.apply(to));
            LocalDate after = date.plusDays(1);
            if (start.apply(date).equals(date)) {
                return date.plusMonths(months);
            }
            return start.apply(after).equals(after) ? after.plusMonths(months).minusDays(1) : null;
        }

        private static @Nullable LocalDate byWeek(LocalDate date, LocalDate from, LocalDate to, DayOfWeek first) {
            var start = TemporalAdjusters.previousOrSame(first);
            return date.getDayOfWeek() == first || date.getDayOfWeek() == first.minus(1)
                    ? date.plusDays(ChronoUnit.DAYS.between(from.with(start), to.with(start)))
                    : null;
        }
    }

    Drift(List<LocalDate> dates, LocalDate day) {
        this.dates = dates;
        this.day = day;
        dates.forEach(date -> rules.add(EnumSet.allOf(Rule.class)));
    }

    /** How well these dates, asked for on that day, carry it on. Zero is not at all. */
    int fit(List<LocalDate> asked, LocalDate on) {
        for (int i = 0; i < dates.size(); i++) {
            int at = i;
            if (rules.get(i).stream().noneMatch(rule -> explains(rule, at, asked, on))) {
                return 0;
            }
        }
        return 1 + (on(on).equals(asked) ? 2 : 0) + (confirmed || on.equals(day) ? 1 : 0);
    }

    /** The dates must {@link #fit}. */
    void learn(List<LocalDate> asked, LocalDate on) {
        if (on.equals(day)) {
            return;
        }
        for (int i = 0; i < dates.size(); i++) {
            int at = i;
            rules.get(i).removeIf(rule -> !explains(rule, at, asked, on));
        }
        confirmed = true;
        if (on.isAfter(day)) {
            dates = asked;
            day = on;
        }
    }

    /** After one day, a query that names that day or one beside it is taken to move. */
    boolean moves() {
        return confirmed
                ? rules.stream().anyMatch(left -> !left.contains(Rule.FIXED))
                : dates.stream().anyMatch(this::isBesideItsDay);
    }

    /** The dates that are likeliest on a day. */
    List<LocalDate> on(LocalDate other) {
        if (!moves()) {
            return dates;
        }
        List<LocalDate> moved = new ArrayList<>();
        for (int i = 0; i < dates.size(); i++) {
            LocalDate date = dates.get(i);
            Set<Rule> left = rules.get(i);
            moved.add(
                    left.contains(Rule.DAY) && isBesideItsDay(date)
                            ? requireNonNull(Rule.DAY.move(date, day, other))
                            : left.stream()
                                    .flatMap(rule -> Stream.ofNullable(rule.move(date, day, other)))
                                    .findFirst()
                                    .orElse(date));
        }
        return moved;
    }

    private boolean isBesideItsDay(LocalDate date) {
        return Math.abs(ChronoUnit.DAYS.between(day, date)) <= 1;
    }

    private boolean explains(Rule rule, int at, List<LocalDate> asked, LocalDate on) {
        return asked.get(at).equals(rule.move(dates.get(at), day, on));
    }
}
