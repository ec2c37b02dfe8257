package dev.rekindle.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;

/** Makes failures fit for the log. */
public final class Redaction {
    private Redaction() {}

    /** The types and stack traces alone, since a message may quote SQL, a row or a token. */
    public static Throwable withoutMessages(Throwable failure) {
        Throwable redacted = null;
        for (Throwable cause : Lists.reverse(Throwables.getCausalChain(failure))) {
            redacted = new RuntimeException(cause.getClass().getName(), redacted);
            redacted.setStackTrace(cause.getStackTrace());
        }
        return requireNonNull(redacted);
    }
}
