package dev.rekindle.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.rekindle.core.event.Event;
import io.cloudevents.CloudEvent;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a producer says in one of Rekindle's own types of CloudEvent.
 *
 * @param source the one that it names, even if the rest cannot be read
 * @param tables none for all of the source's results, and null if it drops nothing
 * @param reread it says that definitions or permissions have changed
 * @param fault why it cannot be read
 */
public record OwnEvent(
        @Nullable String source,
        @Nullable List<String> tables,
        boolean reread,
        @Nullable String fault) {
    static final String TYPE_PREFIX = "dev.rekindle.";

    private static final String ANNOUNCEMENT = TYPE_PREFIX + "announcement";
    private static final String CATALOG_CHANGED = TYPE_PREFIX + "catalog-changed";

    /** Throws {@link UnreadableException} if it is of another type, or its data is not JSON. */
    public static OwnEvent of(CloudEvent event) {
        JsonNode data = CloudEvents.data(event);
        boolean reread = event.getType().equals(CATALOG_CHANGED);
        if (reread && (data.isMissingNode() || (data.isObject() && data.isEmpty()))) {
            return new OwnEvent(null, null, true, null);
        }
        if (!(reread || event.getType().equals(ANNOUNCEMENT)) || data.isMissingNode() || data.isBinary()) {
            throw new UnreadableException("It is not a %s with JSON data or a %s, and has no valid signature."
                    .formatted(ANNOUNCEMENT, CATALOG_CHANGED));
        }
        JsonNode source = data.path("source");
        JsonNode tables = data.path("tables");
        List<String> names = tables.valueStream().map(Json::text).toList();
        if (!data.isObject()
                || !Set.of("source", "tables").containsAll(Lists.newArrayList(data.fieldNames()))
                || !(source.isTextual() || source.isMissingNode())
                || !(tables.isMissingNode() || (tables.isArray() && Event.Announcement.areTableNames(names)))) {
            return new OwnEvent(
                    source.textValue(),
                    List.of(),
                    reread,
                    "Its data may have only source, a name, and tables, " + Event.Announcement.TABLE_NAMES + ".");
        }
        return new OwnEvent(source.textValue(), names, reread, null);
    }
}
