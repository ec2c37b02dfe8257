package dev.rekindle.core;

/** Why a request failed, in terms that stay stable for clients. Each protocol maps these to its own statuses. */
public enum ErrorCode {
    INVALID_REQUEST("08P01"),
    UNAUTHENTICATED("28000"),
    ACCESS_DENIED("42501"),
    UNKNOWN_SOURCE("3D000"),
    REQUEST_TOO_LARGE("54000"),
    RESULT_TOO_LARGE("54000"),
    WRITE_REFUSED("25006"),
    UNSUPPORTED("0A000"),
    /** The SQL or its values are at fault. */
    QUERY_REJECTED("42601"),
    QUERY_TIMEOUT("57014"),
    CANCELLED("57014"),
    OVERLOADED("53200"),
    SOURCE_BUSY("53300"),
    SOURCE_UNAVAILABLE("08006"),
    BROKER_UNAVAILABLE("58000"),
    INTERNAL("XX000");

    private final String sqlState;

    ErrorCode(String sqlState) {
        this.sqlState = sqlState;
    }

    /** The SQLSTATE to report when the source gave none. */
    public String sqlState() {
        return sqlState;
    }

    public String label() {
        return Labels.of(this);
    }
}
