package dev.rekindle.sources.analysis;

import dev.rekindle.core.query.Cacheability;
import org.jspecify.annotations.Nullable;

/** What stands in the way of caching a statement, gathered while its dependencies are followed. */
final class Findings {
    private Cacheability.@Nullable Bypass bypass;
    private boolean guardsAccess;
    private boolean mayLeaveState;

    /** The first reason is the one reported. */
    void bypass(Cacheability.Reason reason, String explanation) {
        if (bypass == null) {
            bypass = new Cacheability.Bypass(reason, explanation);
        }
    }

    Cacheability.@Nullable Bypass bypass() {
        return bypass;
    }

    void noteAccessGuard() {
        guardsAccess = true;
    }

    boolean guardsAccess() {
        return guardsAccess;
    }

    void noteSessionState() {
        mayLeaveState = true;
    }

    boolean mayLeaveState() {
        return mayLeaveState;
    }
}
