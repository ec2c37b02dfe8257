package dev.rekindle.datasets.rows;

import java.nio.charset.Charset;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How to read one file. What is null is found from the file, where that can be done for certain.
 *
 * @param file its name in messages
 * @param zone of times that have no offset
 * @param nullText stands for NULL in CSV, as an empty field does
 * @param origins each CSV row starts with the file that it came from, which is left empty when it repeats, and its line there
 */
public record Reading(
        Format format,
        String file,
        boolean gzip,
        @Nullable Charset encoding,
        @Nullable Character separator,
        @Nullable DecimalMark decimal,
        @Nullable DateOrder dates,
        @Nullable ZoneId zone,
        @Nullable String nullText,
        boolean allowMissing,
        boolean ignoreExtra,
        boolean origins) {
    public Reading withFile(String other) {
        return new Reading(
                format,
                other,
                gzip,
                encoding,
                separator,
                decimal,
                dates,
                zone,
                nullText,
                allowMissing,
                ignoreExtra,
                origins);
    }

    public enum Format {
        CSV,
        JSON,
        ARROW,
        PARQUET
    }

    public enum DecimalMark {
        POINT,
        COMMA
    }

    public enum DateOrder {
        DMY,
        MDY
    }
}
