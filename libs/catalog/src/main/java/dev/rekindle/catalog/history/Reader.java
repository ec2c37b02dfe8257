package dev.rekindle.catalog.history;

import dev.rekindle.core.query.Asker;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One caller of a query, as {@link Asker} describes them.
 *
 * @param claimed they logged in with a provider's token, whose claims {@link History#claimsOf} gives
 * @param reads that Rekindle served
 * @param imported how many more an imported log showed
 * @param last when they last asked, in seconds from 1970
 * @param revision of the catalog that last allowed it
 */
public record Reader(
        String login,
        Map<String, String> settings,
        Asker.@Nullable Saved saved,
        boolean claimed,
        long reads,
        long imported,
        long last,
        long revision) {
    /** Whose rights the read had. */
    public String user() {
        return settings.getOrDefault(Asker.ACT_AS, login);
    }

    public boolean involves(String name) {
        return login.equals(name) || user().equals(name);
    }

    static Reader of(Asker asker, long reads, long imported, Instant last) {
        return new Reader(
                asker.login(),
                asker.settings(),
                asker.saved(),
                asker.claims() != null,
                reads,
                imported,
                last.getEpochSecond(),
                asker.revision());
    }

    /** Equal for those who asked in the same way. */
    List<?> identity() {
        return Arrays.asList(login, settings, saved, claimed);
    }

    Reader plus(Reader other, LongBinaryOperator imports) {
        return new Reader(
                login,
                settings,
                saved,
                claimed,
                reads + other.reads,
                imports.applyAsLong(imported, other.imported),
                Math.max(last, other.last),
                Math.max(revision, other.revision));
    }

    @Override
    public String toString() {
        return login;
    }
}
