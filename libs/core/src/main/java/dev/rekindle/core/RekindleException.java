package dev.rekindle.core;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;

/** A failure to report to the caller. The message may quote the caller's SQL or data, so log only the code. */
public final class RekindleException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;
    private final String sqlState;

    public RekindleException(ErrorCode code, String message) {
        this(code, code.sqlState(), message, null);
    }

    public RekindleException(ErrorCode code, String sqlState, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.sqlState = sqlState;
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

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
