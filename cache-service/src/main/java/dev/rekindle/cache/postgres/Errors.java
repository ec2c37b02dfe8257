package dev.rekindle.cache.postgres;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.HashMap;
import java.util.Map;

/** The errors that the listener raises itself, under PostgreSQL's codes. */
final class Errors {
    private Errors() {}

    static RekindleException of(String sqlState, String message) {
        return new RekindleException(ErrorCode.QUERY_REJECTED, sqlState, message, null);
    }

    static RekindleException missing(String sqlState, String kind, String name) {
        return of(sqlState, "%s \"%s\" does not exist".formatted(kind, Ascii.truncate(name, 80, "...")));
    }

    static RekindleException limit(String message) {
        return new RekindleException(ErrorCode.REQUEST_TOO_LARGE, message);
    }

    static RekindleException unsupported(String message) {
        return new RekindleException(ErrorCode.UNSUPPORTED, message);
    }

    /** pgjdbc knows it by its routine, and prepares the statement again. */
    static RekindleException resultTypeChanged() {
        String message = "cached plan must not change result type";
        return unsupported(message).withReport(Map.of('M', message, 'R', "RevalidateCachedQuery"));
    }

    /**
     * What ran for anyone but an administrator is not what they wrote, so a position would mislead, and the context
     * could quote rules or rows.
     */
    static RekindleException withoutContext(RekindleException failure) {
        return failure.withReport(Maps.filterKeys(failure.report(), field -> "MDHR".indexOf(field) >= 0));
    }

    /** Moves an error's position from a statement to the client's text around it. */
    static RekindleException placed(RekindleException failure, int offset) {
        Integer position = Ints.tryParse(failure.report().getOrDefault('P', ""));
        if (position == null || offset == 0) {
            return failure;
        }
        Map<Character, String> report = new HashMap<>(failure.report());
        report.compute('P', (field, given) -> offset < 0 ? null : Integer.toString(position + offset));
        return failure.withReport(report);
    }
}
