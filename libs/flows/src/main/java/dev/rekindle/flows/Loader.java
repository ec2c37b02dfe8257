package dev.rekindle.flows;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.catalog.jobs.Attempt;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.flows.LoadHistory.Ending;
import dev.rekindle.flows.LoadRecord.State;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a run's loads, each in its table's turn, and records how they end. */
final class Loader {
    private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
    private static final int TRIES = 3;
    private static final Duration PAUSE = Duration.ofSeconds(1);

    final LoadHistory history;
    final LoadedTables tables;

    private final Surroundings surroundings;

    Loader(Surroundings surroundings, Database database) {
        this.surroundings = surroundings;
        history = new LoadHistory(database);
        tables = new LoadedTables(database);
    }

    /** A repository that has been restored gives out the same ids again. */
    static String identityOf(Run run) {
        return run.id() + "@" + run.created().toEpochMilli();
    }

    /** Blocks, and throws the failure of a load that has kept nothing. The order is asked for once the turn has come. */
    Ending load(Load load, Supplier<Order> order, Attempt attempt) {
        tables.awaitTurn(load.flow().into(), attempt);
        try {
            history.start(attempt.run(), load.name());
            Ending ending = persistently(order.get(), attempt);
            history.end(attempt.run(), load.name(), ending);
            return ending;
        } catch (RuntimeException e) {
            RekindleException failure = RekindleException.of(e);
            State state = attempt.cancellation().isCancelled() ? State.CANCELLED : State.FAILED;
            history.end(attempt.run(), load.name(), Ending.without(state, failure.getMessage()));
            throw failure;
        } finally {
            tables.endTurn(load.flow().into(), attempt.run());
        }
    }

    /** It tries again after giving way to DDL, or being overtaken. */
    private Ending persistently(Order order, Attempt attempt) {
        for (int tried = 1; ; tried++) {
            try {
                return new Transfer(surroundings, tables, order, attempt).run();
            } catch (CompletionException | RekindleException e) {
                ErrorCode code = RekindleException.of(e).code();
                if (tried == TRIES || (code != ErrorCode.SOURCE_BUSY && code != ErrorCode.VERSION_CONFLICT)) {
                    throw e;
                }
                LOG.debug("A load of {} is tried again after {}.", order.load().name(), code.label());
                Uninterruptibles.sleepUninterruptibly(PAUSE);
                attempt.cancellation().throwIfCancelled();
            }
        }
    }
}
