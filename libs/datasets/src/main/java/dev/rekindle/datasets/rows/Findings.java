package dev.rekindle.datasets.rows;

import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A file's bad rows: how many there are, and the first of them. */
public final class Findings {
    public static final int LISTED = 100;

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}]");

    private final boolean skipping;
    private final List<BadRow> listed = new ArrayList<>();
    private long count;

    public Findings(boolean skipping) {
        this.skipping = skipping;
    }

    public List<BadRow> listed() {
        return List.copyOf(listed);
    }

    public long count() {
        return count;
    }

    void add(BadRow row) {
        if (count++ < LISTED) {
            listed.add(row);
        }
    }

    boolean allowStaging() {
        return skipping || count == 0;
    }

    /** Whether the file is refused, and reading on would add nothing to say. */
    boolean areEnough() {
        return !skipping && count >= LISTED;
    }

    RekindleException refusal() {
        String how = count == 1 ? "A row is" : (count >= LISTED ? "At least " : "") + count + " rows are";
        return new RekindleException(
                ErrorCode.BAD_DATA, "%s bad%s %s".formatted(how, count == 1 ? ":" : ". The first:", listed.get(0)));
    }

    /** Fit to quote in a message, which may reach a terminal or the repository. */
    public static String shortened(String text, int length) {
        return UNPRINTABLE.matcher(Ascii.truncate(text, length, "...")).replaceAll("?");
    }
}
