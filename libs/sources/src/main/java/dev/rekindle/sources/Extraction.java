package dev.rekindle.sources;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query whose rows are being copied. */
public interface Extraction extends Source.Execution {
    /** The relations that it is known to read, through views. Ask before it starts. */
    Set<TableName> tables();

    /** Once {@link #next} has failed, the rows that came before the failure and were not handed over. */
    @Nullable
    Rows salvaged();
}
