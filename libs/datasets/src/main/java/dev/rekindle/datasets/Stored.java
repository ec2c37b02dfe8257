package dev.rekindle.datasets;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Records as they rest in the store and the repository: JSON, whose unknown fields are ignored. */
public final class Stored {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
            .build();

    private Stored() {}

    public static String write(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        try {
            return JSON.readValue(json, type);
        } catch (IOException e) {
            throw new RekindleException(
                    ErrorCode.STORE_UNAVAILABLE,
                    ErrorCode.STORE_UNAVAILABLE.sqlState(),
                    "A dataset's stored description is damaged.",
                    e);
        }
    }
}
