package dev.rekindle.sources;

import com.google.common.base.Joiner;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers with a statement's description in place of its rows. That depends on definitions alone. */
final class Describing implements Source.Execution {
    private final PostgresExecution prepared;
    private boolean sent;

    Describing(PostgresExecution prepared) {
        this.prepared = prepared;
    }

    @Override
    public boolean isOnReplica() {
        return prepared.isOnReplica();
    }

    @Override
    public Cacheability cacheability() {
        Cacheability coarse = prepared.cacheability();
        if (!(coarse instanceof Cacheability.Cacheable cacheable)) {
            return coarse;
        }
        Footprint definitions = new Footprint(Set.of(), cacheable.footprint().definitions(), true);
        return new Cacheability.Cacheable(definitions, cacheable.server(), cacheable.snapshot());
    }

    @Override
    public List<Column> start() {
        return prepared.analysis().shape().columns();
    }

    @Override
    public @Nullable Rows next() {
        if (sent) {
            return null;
        }
        sent = true;
        return Rows.of(List.of(Joiner.on(' ').join(prepared.analysis().parameterTypes())));
    }

    @Override
    public boolean ranUnderItsFootprint() {
        return prepared.ranUnderItsFootprint();
    }
}
