package dev.rekindle.formats;

import static java.util.Objects.requireNonNull;

/** Its message quotes nothing from the event. */
public final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnreadableException(String reason) {
        super(reason, null, false, false);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
