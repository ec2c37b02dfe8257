package dev.rekindle.catalog;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import java.util.regex.Pattern;

/** A number of bytes, which documents spell as {@code 500M} or {@code 20G}. The units are powers of 1,024. */
public record ByteSize(long bytes) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18}) ?(?:([KMGT])I?)?B?");
    private static final String UNITS = "KMGT";

    public static ByteSize parse(String text) {
        java.util.regex.Matcher parts = FORM.matcher(Ascii.toUpperCase(text));
        Preconditions.checkArgument(parts.matches());
        int power = parts.group(2) == null ? 0 : UNITS.indexOf(parts.group(2)) + 1;
        return new ByteSize(Math.multiplyExact(Long.parseLong(parts.group(1)), 1L << (10 * power)));
    }

    @Override
    public String toString() {
        int power = bytes == 0 ? 0 : Math.min(UNITS.length(), Long.numberOfTrailingZeros(bytes) / 10);
        return (bytes >> (10 * power)) + (power == 0 ? "B" : UNITS.substring(power - 1, power));
    }
}
