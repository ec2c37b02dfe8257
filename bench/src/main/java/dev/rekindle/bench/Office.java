package dev.rekindle.bench;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/**
 * Three weeks of an office's dashboards and writes, drawn from a seed. The last week, which is the one that is measured, begins
 * the day after New York's clocks go forward.
 */
final class Office {
    static final int USERS = 50;
    static final int DASHBOARDS = 200;
    static final int TABLES = 40;
    static final long MINUTE = 60_000;
    static final long HOUR = 60 * MINUTE;

    private static final LocalDate FIRST_DAY = LocalDate.of(2026, 2, 23);
    private static final int DAYS = 21;
    private static final int TILES = 4;
    private static final int REGIONS = 5;
    private static final int TRICKLING_TABLES = 10;
    private static final int DAILY_ROUTINES = 5;
    private static final int WEEKLY_ROUTINES = 3;
    private static final int CASUAL_VIEWS = 4;

    static final long START = startOf(FIRST_DAY, ZoneId.of("UTC"));
    static final long MEASURED_FROM = START + 14 * 24 * HOUR;
    static final long END = START + DAYS * 24 * HOUR;

    final List<Visit> visits = new ArrayList<>();
    final List<Write> writes = new ArrayList<>();

    private final Random random;
    private final List<List<Tile>> dashboards = new ArrayList<>();
    private final double[] popularity = new double[DASHBOARDS];

    enum Period {
        ALL_TIME,
        LAST_WEEK,
        MONTH_TO_DATE,
        NEVER_AGAIN
    }

    record Tile(int id, int table, long millis, Period period) {}

    /** A tile under one region's row filter. */
    record View(Tile tile, int region) {
        ZoneId zone() {
            return ZoneId.of(region < 3 ? "Europe/Berlin" : "America/New_York");
        }

        String sqlAt(long moment) {
            LocalDate today = LocalDate.ofInstant(Instant.ofEpochMilli(moment), zone());
            return "select m%s from t%s".formatted(tile.id(), tile.table())
                    + switch (tile.period()) {
                        case ALL_TIME -> "";
                        case LAST_WEEK -> " where day >= '" + today.minusDays(7) + "' and day < '" + today + "'";
                        case MONTH_TO_DATE ->
                            " where day between '" + today.withDayOfMonth(1) + "' and '" + today + "'";
                        case NEVER_AGAIN -> " where at > '" + Instant.ofEpochMilli(moment - HOUR) + "'";
                    };
        }
    }

    record Visit(long at, int user, View view) {}

    record Write(long at, int table) {}

    Office(long seed) {
        random = new Random(seed);
        for (int rank = 0; rank < DASHBOARDS; rank++) {
            popularity[rank] = (rank == 0 ? 0 : popularity[rank - 1]) + 1.0 / (rank + 1);
            double luck = random.nextDouble();
            Period period = luck < 0.6 ? Period.ALL_TIME : luck < 0.85 ? Period.LAST_WEEK : Period.MONTH_TO_DATE;
            List<Tile> tiles = new ArrayList<>();
            for (int tile = 0; tile < TILES; tile++) {
                tiles.add(new Tile(rank * TILES + tile, random.nextInt(TABLES), cost(), period));
            }
            dashboards.add(tiles);
        }
        for (int user = 0; user < USERS; user++) {
            addUser(user);
        }
        for (Visit visit : List.copyOf(visits)) {
            if (random.nextInt(4) == 0) {
                Tile once = new Tile(-1, random.nextInt(TABLES), cost(), Period.NEVER_AGAIN);
                visits.add(new Visit(
                        visit.at() + random.nextLong(HOUR),
                        visit.user(),
                        new View(once, visit.view().region())));
            }
        }
        for (int table = 0; table < TABLES; table++) {
            addWrites(table);
        }
        visits.sort(Comparator.comparingLong(Visit::at));
        writes.sort(Comparator.comparingLong(Write::at));
    }

    private long cost() {
        return Math.min(60_000, Math.round(1_500 * Math.exp(random.nextGaussian())) + 10);
    }

    /** Routines are kept nine times in ten, give or take some minutes. Casual views come at any time of the working day. */
    private void addUser(int user) {
        for (int routine = 0; routine < DAILY_ROUTINES + WEEKLY_ROUTINES; routine++) {
            int dashboard = anyDashboard();
            long time = random.nextBoolean() ? 8 * HOUR + random.nextLong(2 * HOUR) : workingHour();
            DayOfWeek weekly = random.nextBoolean() ? DayOfWeek.MONDAY : DayOfWeek.of(1 + random.nextInt(5));
            for (LocalDate day : FIRST_DAY.datesUntil(FIRST_DAY.plusDays(DAYS)).toList()) {
                boolean due = routine < DAILY_ROUTINES ? isWorkday(day) : day.getDayOfWeek() == weekly;
                if (due && random.nextInt(10) > 0) {
                    view(user, dashboard, day, time + Math.round(random.nextGaussian() * 7 * MINUTE));
                }
            }
        }
        for (LocalDate day : FIRST_DAY.datesUntil(FIRST_DAY.plusDays(DAYS)).toList()) {
            for (int casual = 0; casual < CASUAL_VIEWS; casual++) {
                if (isWorkday(day) || random.nextInt(20) == 0) {
                    view(user, anyDashboard(), day, workingHour());
                }
            }
        }
    }

    /** One view in four is followed by another within a quarter of an hour. */
    private void view(int user, int dashboard, LocalDate day, long time) {
        long later = 0;
        do {
            for (Tile tile : dashboards.get(dashboard)) {
                View view = new View(tile, user % REGIONS);
                long at = day.atStartOfDay()
                        .plus(Duration.ofMillis(time + later))
                        .atZone(view.zone())
                        .toInstant()
                        .toEpochMilli();
                visits.add(new Visit(at, user, view));
            }
            later += MINUTE + random.nextLong(14 * MINUTE);
        } while (random.nextInt(4) == 0);
    }

    /** Every table is loaded each night in five batches. Some also get a write every 10 to 120 minutes, around the clock. */
    private void addWrites(int table) {
        long load = HOUR + random.nextLong(2 * HOUR);
        for (int day = 0; day < DAYS; day++) {
            long at = START + day * 24L * HOUR + load + random.nextLong(20 * MINUTE);
            for (int batch = 0; batch < 5; batch++) {
                at += random.nextLong(MINUTE);
                writes.add(new Write(at, table));
            }
        }
        double gap = 10 * MINUTE * Math.pow(12, table / (TRICKLING_TABLES - 1.0));
        for (long at = START; table < TRICKLING_TABLES && at < END; ) {
            at += Math.round(gap * random.nextExponential());
            writes.add(new Write(at, table));
        }
    }

    /** By Zipf's law. */
    private int anyDashboard() {
        int found = Arrays.binarySearch(popularity, random.nextDouble(popularity[DASHBOARDS - 1]));
        return found < 0 ? -found - 1 : found;
    }

    private long workingHour() {
        return 8 * HOUR + random.nextLong(10 * HOUR);
    }

    private static boolean isWorkday(LocalDate day) {
        return day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0;
    }

    private static long startOf(LocalDate day, ZoneId zone) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }
}
