package dev.rekindle.cache.postgres;

/** Ends the connection, after the client has been told why. */
final class FatalException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String sqlState;

    FatalException(String sqlState, String message) {
        super(message, null, false, false);
        this.sqlState = sqlState;
    }

    static FatalException violation(String message) {
        return new FatalException("08P01", message);
    }

    String sqlState() {
        return sqlState;
    }
}
