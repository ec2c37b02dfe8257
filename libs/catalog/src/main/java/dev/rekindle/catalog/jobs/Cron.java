package dev.rekindle.catalog.jobs;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Set;

/**
 * Five cron fields, on the wall clock of a zone. A time that summer time skips comes as the clocks jump, and one that it
 * repeats comes once, unless the hour is left open: such a schedule keeps its pace.
 */
public final class Cron {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

    private final ExecutionTime times;
    private final ZoneId zone;
    private final boolean everyHour;

    /** Throws {@link IllegalArgumentException} with what is wrong. */
    public Cron(String fields, ZoneId zone) {
        this.times = ExecutionTime.forCron(PARSER.parse(fields));
        this.zone = zone;
        everyHour = Set.of("*", "*/1", "0-23")
                .contains(Iterables.get(Splitter.onPattern("\\s+").split(fields.strip()), 1));
    }

    /** Also refuses, by throwing, a day that never comes. */
    public static void check(String fields) {
        new Cron(fields, ZoneOffset.UTC).nextAfter(Instant.EPOCH);
    }

    public Instant nextAfter(Instant moment) {
        ZonedDateTime now = moment.atZone(zone);
        LocalDateTime local = following(now.toLocalDateTime());
        ZoneOffsetTransition change = zone.getRules().nextTransition(moment);
        if (everyHour) {
            Instant next = local.toInstant(now.getOffset());
            if (change == null || next.isBefore(change.getInstant())) {
                return next;
            }
            Instant resumed =
                    following(change.getDateTimeAfter().minusSeconds(1)).toInstant(change.getOffsetAfter());
            return resumed.equals(change.getInstant()) ? resumed : nextAfter(change.getInstant());
        }
        while (!momentOf(local).isAfter(moment)) {
            local = following(local);
        }
        return momentOf(local);
    }

    private Instant momentOf(LocalDateTime local) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change != null && change.isGap()
                ? change.getInstant()
                : local.atZone(zone).toInstant();
    }

    /** The library is given no zone, since it would leave out a day whose time is skipped. */
    private LocalDateTime following(LocalDateTime local) {
        return times.nextExecution(local.withNano(0).atZone(ZoneOffset.UTC))
                .orElseThrow(() -> new IllegalArgumentException("There is no such day."))
                .toLocalDateTime();
    }
}
