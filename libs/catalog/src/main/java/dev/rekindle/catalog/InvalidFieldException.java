package dev.rekindle.catalog;

/** A fault in one field of a definition. */
public final class InvalidFieldException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String field;

    /** {@code field} is a path such as {@code tiles[2].query}. */
    public InvalidFieldException(String field, String message) {
        super(message);
        this.field = field;
    }

    public static void require(boolean condition, String field, String message) {
        if (!condition) {
            throw new InvalidFieldException(field, message);
        }
    }

    public String field() {
        return field;
    }
}
