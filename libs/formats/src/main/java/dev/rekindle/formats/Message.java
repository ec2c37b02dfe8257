package dev.rekindle.formats;

import com.google.common.base.Ascii;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka record or an HTTP request.
 *
 * @param headers the content type and the CloudEvents attributes, named as on HTTP and in lower case
 */
@SuppressWarnings("ArrayRecordComponent") // There is one for every record, so its bytes are not copied.
public record Message(Map<String, String> headers, byte @Nullable [] key, byte[] body) {
    public static final String CONTENT_TYPE = "content-type";
    public static final String ATTRIBUTE_PREFIX = "ce-";

    boolean isBinaryCloudEvent() {
        return headers.containsKey(ATTRIBUTE_PREFIX + "specversion") && !isStructuredCloudEvent();
    }

    /** One or a batch. */
    boolean isStructuredCloudEvent() {
        return Ascii.toLowerCase(headers.getOrDefault(CONTENT_TYPE, "")).startsWith("application/cloudevents");
    }
}
