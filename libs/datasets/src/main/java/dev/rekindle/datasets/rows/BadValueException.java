package dev.rekindle.datasets.rows;

/** A value cannot go in its column. The message follows the value, as in {@code "x" is not a number}. */
final class BadValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** It casts doubt on the file's other values, so skipping the row would not do. */
    final boolean ofWholeFile;

    BadValueException(String message) {
        this(message, false);
    }

    private BadValueException(String message, boolean ofWholeFile) {
        super(message, null, false, false);
        this.ofWholeFile = ofWholeFile;
    }

    static BadValueException doubt(String message) {
        return new BadValueException(message, true);
    }
}
