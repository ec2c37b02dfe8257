package dev.rekindle.core;

/** Why a request failed, in terms that stay stable for clients. Each protocol maps these to its own statuses. */
public enum ErrorCode {
    INVALID_REQUEST("08P01"),
    UNAUTHENTICATED("28000"),
    ACCESS_DENIED("42501"),
    /** This node cannot confirm that its copy of the rights is current. */
    RIGHTS_UNCONFIRMED("57P03"),
    RATE_LIMITED("53400"),
    UNKNOWN_SOURCE("3D000"),
    /** There is no such entity, or none that the caller may see. */
    NOT_FOUND("42704"),
    INVALID_DEFINITION("42P17"),
    /** The entity is not at the version that the caller named. */
    VERSION_CONFLICT("40001"),
    REQUEST_TOO_LARGE("54000"),
    RESULT_TOO_LARGE("54000"),
    WRITE_REFUSED("25006"),
    UNSUPPORTED("0A000"),
    /** The SQL or its values are at fault. */
    QUERY_REJECTED("42601"),
    /** Rows that were to be loaded are at fault. */
    BAD_DATA("22000"),
    QUOTA_EXCEEDED("53100"),
    QUERY_TIMEOUT("57014"),
    CANCELLED("57014"),
    OVERLOADED("53200"),
    /** This node is shutting down, and another can take the request. */
    STOPPING("57P01"),
    SOURCE_BUSY("53300"),
    SOURCE_UNAVAILABLE("08006"),
    BROKER_UNAVAILABLE("58000"),
    REPOSITORY_UNAVAILABLE("58000"),
    /** The place where datasets rest. */
    STORE_UNAVAILABLE("58030"),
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

    /** Whether it is about one query or its caller, so that another query may still succeed. */
    public boolean isFaultOfTheQuery() {
        return switch (this) {
            case INVALID_REQUEST,
                    QUERY_REJECTED,
                    WRITE_REFUSED,
                    UNSUPPORTED,
                    ACCESS_DENIED,
                    UNKNOWN_SOURCE,
                    REQUEST_TOO_LARGE,
                    RESULT_TOO_LARGE -> true;
            default -> false;
        };
    }
}
