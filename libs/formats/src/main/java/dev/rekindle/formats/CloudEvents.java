package dev.rekindle.formats;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.cloudevents.CloudEvent;
import io.cloudevents.CloudEventData;
import io.cloudevents.http.HttpMessageFactory;
import io.cloudevents.jackson.JsonCloudEventData;
import java.io.IOException;
import java.util.List;

/** Has the SDK read CloudEvents in binary, structured and batch mode. */
public final class CloudEvents {
    private static final String INVALID =
            "It is not a CloudEvent: it needs specversion 1.0, id, source and type, and at most one kind of data.";
    private static final ObjectReader DATA = Json.MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private CloudEvents() {}

    /** Throws {@link UnreadableException} if the message holds anything else. */
    public static List<CloudEvent> in(Message message) {
        if (message.isBinaryCloudEvent()) {
            return List.of(binary(message));
        }
        if (message.body().length == 0) {
            throw new UnreadableException(INVALID);
        }
        return Json.values(message.body()).stream().map(CloudEvents::structured).toList();
    }

    static CloudEvent binary(Message message) {
        try {
            return HttpMessageFactory.createReaderFromMultimap(
                            Maps.transformValues(message.headers(), List::of), message.body())
                    .toEvent();
        } catch (RuntimeException e) {
            throw new UnreadableException(INVALID);
        }
    }

    static CloudEvent structured(JsonNode event) {
        if (!(event instanceof ObjectNode members)) {
            throw new UnreadableException(INVALID);
        }
        try {
            return Json.MAPPER.treeToValue(members.removeNulls(), CloudEvent.class);
        } catch (IOException | RuntimeException e) {
            throw new UnreadableException(INVALID);
        }
    }

    /** Missing if there is none, and binary if it is not JSON. */
    static JsonNode data(CloudEvent event) {
        CloudEventData data = event.getData();
        if (data == null) {
            return MissingNode.getInstance();
        }
        try {
            return data instanceof JsonCloudEventData json ? json.getNode() : DATA.readTree(data.toBytes());
        } catch (IOException | NumberFormatException notJson) {
            return Json.MAPPER.getNodeFactory().binaryNode(data.toBytes());
        }
    }
}
