package dev.rekindle.runtime;

import com.google.common.base.Ticker;
import dev.rekindle.core.coherence.Ticket;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.WatchedColumns;
import dev.rekindle.core.value.ValueType;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The columns that this node's own fills have filtered on. An event that arrives here sends the values of no others
 * onto Kafka, and a column that only other nodes know of costs no more than precision.
 */
@Singleton
public class FilteredColumns {
    private static final int MAX_TABLES = 10_000;

    private final Map<String, Known> bySource = new ConcurrentHashMap<>();
    private final DefinedSources sources;

    private record Known(SourceDefinition source, WatchedColumns columns) {
        Known(SourceDefinition source) {
            this(source, new WatchedColumns(Ticker.systemTicker()));
        }

        /** A ticket from under another definition may filter on what is now never stored. */
        Known with(Ticket ticket) {
            if (ticket.token().isIn(source.identity())) {
                columns.add(ticket.footprint());
            }
            return columns.tableCount() > MAX_TABLES ? new Known(source) : this;
        }
    }

    FilteredColumns(DefinedSources sources) {
        this.sources = sources;
        sources.follow(new DefinedSources.Follower() {
            @Override
            public void start(SourceDefinition source) {
                bySource.put(source.name(), new Known(source));
            }

            @Override
            public void adjust(SourceDefinition source) {}

            @Override
            public void purge(SourceDefinition source, List<String> tables) {}

            @Override
            public void stop(String name) {
                bySource.remove(name);
            }
        });
    }

    /** For a table as a producer spells it. */
    public Map<String, ValueType> in(String source, TableName spelling) {
        Known known = bySource.get(source);
        return known == null || !sources.isConfirmed(known.source())
                ? Map.of()
                : known.columns().inAnyMeantBy(spelling);
    }

    /** Learns from the tickets that pass through it. */
    EventSink noting(EventSink events) {
        return event -> {
            if (event instanceof Event.TicketOpened opened) {
                bySource.computeIfPresent(event.source(), (name, known) -> known.with(opened.ticket()));
            }
            return events.send(event);
        };
    }
}
