package dev.rekindle.datasets;

import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Runs a publish's transaction in the repository, or refuses to. A job's is {@code attempt::commit}. */
public interface Fence {
    Boolean commit(Function<Handle, Boolean> publish);
}
