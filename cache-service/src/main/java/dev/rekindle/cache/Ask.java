package dev.rekindle.cache;

import dev.rekindle.access.Caller;
import dev.rekindle.access.Invocation;
import dev.rekindle.access.Permit;
import dev.rekindle.access.SavedReads;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;

/** A read in a batch or a watch: free SQL, or a saved query. */
public sealed interface Ask {
    /** Allows it, or throws the refusal. */
    Permit permit(Caller caller);

    record Free(Query query, Freshness freshness) implements Ask {
        @Override
        public Permit permit(Caller caller) {
            return caller.allow(query, freshness);
        }
    }

    record Saved(Invocation invocation) implements Ask {
        @Override
        public Permit permit(Caller caller) {
            return SavedReads.query(caller, invocation);
        }
    }
}
