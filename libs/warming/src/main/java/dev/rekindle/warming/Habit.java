package dev.rekindle.warming;

import java.time.LocalDate;

/** A query as it comes back from day to day, perhaps with other dates. */
final class Habit {
    final Drift drift;
    final Rhythm rhythm;

    /** The one that was read on the latest day. */
    Demand example;

    LocalDate lastDay;
    long reads;

    /** The day for which its query was last worked out. */
    LocalDate foreseen;

    Habit(Demand first, LocalDate day) {
        this.drift = new Drift(first.dated.dates(), day);
        this.rhythm = new Rhythm(first.dated.zone());
        this.example = first;
        this.lastDay = day;
        this.foreseen = day;
    }
}
