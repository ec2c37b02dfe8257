package dev.rekindle.core;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A failure to report to the caller. The message may quote the caller's SQL or data, so log only the code. */
public final class RekindleException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;
    private final String sqlState;
    private final ImmutableMap<Character, String> report;

    public RekindleException(ErrorCode code, String message) {
        this(code, code.sqlState(), message, null);
    }

    public RekindleException(ErrorCode code, String sqlState, String message, @Nullable Throwable cause) {
        this(code, sqlState, message, cause, Map.of());
    }

    private RekindleException(
            ErrorCode code, String sqlState, String message, @Nullable Throwable cause, Map<Character, String> report) {
        super(message, cause);
        this.code = code;
        this.sqlState = sqlState;
        this.report = ImmutableMap.copyOf(report);
    }

    /** Finds the reportable failure behind a future's wrappers. Anything else is an internal error. */
    public static RekindleException of(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof RekindleException known) {
                return known;
            }
        }
        return new RekindleException(
                ErrorCode.INTERNAL, ErrorCode.INTERNAL.sqlState(), "Internal error: see the service's log.", failure);
    }

    public ErrorCode code() {
        return code;
    }

    public String sqlState() {
        return sqlState;
    }

    /** The fields of the source's own error, by their letters in the PostgreSQL protocol. Empty for any other. */
    public Map<Character, String> report() {
        return report;
    }

    public RekindleException withReport(Map<Character, String> fields) {
        return new RekindleException(code, sqlState, getMessage(), getCause(), fields);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
