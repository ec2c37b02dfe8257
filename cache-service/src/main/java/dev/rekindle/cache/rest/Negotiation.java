package dev.rekindle.cache.rest;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Floats;
import dev.rekindle.cache.format.Coding;
import dev.rekindle.cache.format.Format;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.MIMEHeader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code Accept} and {@code Accept-Encoding}. */
final class Negotiation {
    private static final Splitter PARAMETERS = Splitter.on(';').trimResults();
    private static final List<Coding> CODINGS = List.of(Coding.values());

    private Negotiation() {}

    /** The types come sorted by the caller's preference. */
    static Optional<Format> format(List<MIMEHeader> accepted) {
        for (MIMEHeader type : accepted) {
            switch (type.weight() > 0 ? Ascii.toLowerCase(type.value().strip()) : "") {
                case "*/*", "application/*", "application/json" -> {
                    return Optional.of(Format.JSON);
                }
                case "text/*", "text/csv" -> {
                    return Optional.of("keep".equals(type.parameter("formulas")) ? Format.EXACT_CSV : Format.CSV);
                }
                case "application/vnd.apache.arrow.stream" -> {
                    return Optional.of(Format.ARROW);
                }
                default -> {}
            }
        }
        return accepted.isEmpty() ? Optional.of(Format.JSON) : Optional.empty();
    }

    /** The coding with the highest weight, or none if the caller takes none of ours. */
    static Coding coding(MultiMap headers) {
        if (!headers.contains("Accept-Encoding")) {
            return Coding.IDENTITY;
        }
        Map<String, Float> weights = new HashMap<>();
        for (String offer : CacheHeaders.values(headers, "Accept-Encoding")) {
            List<String> parts = PARAMETERS.splitToList(Ascii.toLowerCase(offer));
            weights.put(parts.get(0), parts.size() == 1 ? 1f : weight(parts.get(1)));
        }
        Coding best = Coding.IDENTITY;
        float highest = 0;
        for (Coding coding : CODINGS) {
            float weight = weights.getOrDefault(coding.label(), weights.getOrDefault("*", 0f));
            if (weight > highest) {
                best = coding;
                highest = weight;
            }
        }
        return best;
    }

    /** One that cannot be read counts as a refusal. */
    private static float weight(String parameter) {
        Float weight = parameter.startsWith("q=") ? Floats.tryParse(parameter.substring(2)) : null;
        return weight == null ? 0 : weight;
    }
}
