package dev.rekindle.core.coherence;

import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import java.util.List;

/**
 * What a node needs in order to date a result of a source that is not streamed.
 *
 * @param beganAt on the epoch's clock, before its query began
 * @param guardsAccess as {@link Footprint#guardsAccess}
 */
public record Origin(long beganAt, List<TableName> tables, boolean guardsAccess) {
    public Origin {
        tables = List.copyOf(tables);
    }

    static Origin of(Ticket ticket) {
        Footprint footprint = ticket.footprint();
        return new Origin(ticket.progress().heartbeat(), List.copyOf(footprint.tables()), footprint.guardsAccess());
    }
}
