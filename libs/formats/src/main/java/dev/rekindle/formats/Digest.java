package dev.rekindle.formats;

import com.google.common.collect.Iterables;
import dev.rekindle.core.change.ReportedRows;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects one source's notices into few events, each small enough for any broker. Not thread-safe. */
public final class Digest implements Consumer<Notice> {
    private static final long MAX_SIZE = 256 * 1024;
    private static final int MAX_NAMES = 500;

    private final String source;
    private final List<Event> events = new ArrayList<>();
    private final Map<Group, List<RowChange>> rows = new LinkedHashMap<>();
    private final Set<TableName> tables = new LinkedHashSet<>();
    private final Set<String> announced = new LinkedHashSet<>();
    private boolean everything;
    private long size;
    private @Nullable String fault;
    private long heartbeatAt;
    private long lagMillis;

    private record Group(TableName table, Set<String> mayBeNull) {}

    public Digest(String source) {
        this.source = source;
    }

    @Override
    public void accept(Notice notice) {
        if (notice instanceof Notice.Row row) {
            rows.computeIfAbsent(new Group(row.table(), row.mayBeNull()), group -> {
                        size += Sizes.of(group.table()) + Sizes.of(group.mayBeNull());
                        return new ArrayList<>();
                    })
                    .add(row.change());
            size += Sizes.of(row.change());
        } else if (notice instanceof Notice.Table table) {
            size += tables.add(table.table()) ? Sizes.of(table.table()) : 0;
        } else if (notice instanceof Notice.Announced names) {
            everything |= names.tables().isEmpty();
            announced.addAll(names.tables());
        } else if (notice instanceof Notice.Run run) {
            events.add(new Event.RunReported(source, run.step()));
        } else if (notice instanceof Notice.Heartbeat heartbeat) {
            heartbeatAt = Math.max(heartbeatAt, heartbeat.at());
        } else if (notice instanceof Notice.Lag lag) {
            lagMillis = Math.max(lagMillis, lag.millis());
        } else if (notice instanceof Notice.Unreadable unreadable && fault == null) {
            fault = unreadable.reason();
        }
        if (size > MAX_SIZE) {
            sealRows();
        }
    }

    /** The first reason for which something was unreadable, since the last call. */
    public @Nullable String takeFault() {
        String taken = fault;
        fault = null;
        return taken;
    }

    /** What the producer has shown of its own state, if anything. */
    public Optional<Event.ProducerHeard> pulse() {
        return heartbeatAt == 0 && lagMillis == 0
                ? Optional.empty()
                : Optional.of(new Event.ProducerHeard(source, heartbeatAt, lagMillis));
    }

    /** Call it once, after the last notice. */
    public List<Event> changes() {
        sealRows();
        if (everything) {
            events.removeIf(Event.RowsReported.class::isInstance);
            events.add(Event.Announcement.everythingIn(source));
        } else {
            Iterables.partition(announced, MAX_NAMES)
                    .forEach(names -> events.add(new Event.Announcement(source, List.copyOf(names), null)));
        }
        return events;
    }

    private void sealRows() {
        List<ReportedRows> reported = new ArrayList<>();
        tables.forEach(table -> reported.add(new ReportedRows(table, List.of(), Set.of())));
        rows.forEach((group, changes) -> reported.add(new ReportedRows(group.table(), changes, group.mayBeNull())));
        if (!reported.isEmpty()) {
            events.add(new Event.RowsReported(source, reported));
        }
        tables.clear();
        rows.clear();
        size = 0;
    }
}
