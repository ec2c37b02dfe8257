package dev.rekindle.cache.rest;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.rekindle.datasets.rows.Findings;
import dev.rekindle.datasets.rows.Reading;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads how a chunk is to be read from its request's headers and parameters. */
final class ChunkOptions {
    private static final Map<String, Reading.Format> TYPES = ImmutableMap.of(
            "text/csv", Reading.Format.CSV,
            "text/tab-separated-values", Reading.Format.CSV,
            "application/json", Reading.Format.JSON,
            "application/x-ndjson", Reading.Format.JSON,
            "application/jsonl", Reading.Format.JSON,
            "application/vnd.apache.arrow.stream", Reading.Format.ARROW,
            "application/vnd.apache.arrow.file", Reading.Format.ARROW,
            "application/vnd.apache.parquet", Reading.Format.PARQUET);
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset=\"?([\\w.:-]+)");

    private ChunkOptions() {}

    static Reading of(Exchange exchange) {
        Parameters given = new Parameters(
                exchange,
                "file",
                "encoding",
                "separator",
                "decimal",
                "dates",
                "zone",
                "null",
                "allow-missing",
                "ignore-extra",
                "origins");
        String type = Strings.nullToEmpty(exchange.request.getHeader("Content-Type"));
        Reading.Format format =
                TYPES.get(Ascii.toLowerCase(type.replaceFirst(";.*", "").strip()));
        if (format == null) {
            throw JsonRequest.invalid("Content-Type must be one of: " + String.join(", ", TYPES.keySet()) + ".");
        }
        String coding =
                Ascii.toLowerCase(requireNonNullElse(exchange.request.getHeader("Content-Encoding"), "identity"));
        if (!coding.equals("identity") && !coding.equals("gzip")) {
            throw JsonRequest.invalid("Content-Encoding may only be gzip.");
        }
        String file = given.text("file").orElse(exchange.segment("chunk"));
        return new Reading(
                format,
                Findings.shortened(file, 300),
                coding.equals("gzip"),
                given.parsed("encoding", "an encoding, such as windows-1252", Charset::forName)
                        .orElseGet(() -> charsetIn(type)),
                given.parsed("separator", "one character, or tab", ChunkOptions::separator)
                        .orElse(null),
                given.parsed("decimal", "point or comma", text -> Reading.DecimalMark.valueOf(Ascii.toUpperCase(text)))
                        .orElse(null),
                given.parsed("dates", "dmy or mdy", text -> Reading.DateOrder.valueOf(Ascii.toUpperCase(text)))
                        .orElse(null),
                given.parsed("zone", "a time zone, such as Europe/Oslo", ZoneId::of)
                        .orElse(null),
                given.text("null").orElse(null),
                given.flag("allow-missing"),
                given.flag("ignore-extra"),
                given.flag("origins"));
    }

    private static @Nullable Character separator(String text) {
        if (text.equals("tab") || text.equals("\\t")) {
            return '\t';
        }
        return text.matches("[^\"\\r\\n #\\p{So}]") && text.length() == 1 ? text.charAt(0) : null;
    }

    private static @Nullable Charset charsetIn(String type) {
        var named = CHARSET.matcher(type);
        try {
            return named.find() ? Charset.forName(named.group(1)) : null;
        } catch (IllegalArgumentException e) {
            throw JsonRequest.invalid("The charset in Content-Type is not known.");
        }
    }
}
