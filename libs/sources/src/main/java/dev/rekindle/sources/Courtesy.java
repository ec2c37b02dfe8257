package dev.rekindle.sources;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Session;

/** Runs the steps of a reader's query so that each can give way to DDL, unnoticed by the reader. */
final class Courtesy {
    /** After that many, a step keeps its locks as any client would, or constant DDL could starve it. */
    private static final int MAX_TIMES = 5;

    private static final Command ROLLBACK = Command.of("rollback");

    private final Session session;
    private final LockWatch locks;
    private final Cancellation cancellation;

    Courtesy(Session session, LockWatch locks, Cancellation cancellation) {
        this.session = session;
        this.locks = locks;
        this.cancellation = cancellation;
    }

    /**
     * If the step gives way, its transaction is rolled back and it is run again, told so. It then queues behind the DDL.
     *
     * <p>The hold ends only once the server has the cancel request, so that cannot strike a later statement.
     */
    <T> T run(LockWatch.When when, Step<T> step) {
        for (int times = 0; times < MAX_TIMES; times++) {
            LockWatch.Hold hold = locks.watch(session, when, session::cancel);
            try {
                T outcome = step.run(times > 0);
                if (!hold.end()) {
                    return outcome;
                }
                session.skipRows();
            } catch (RekindleException e) {
                if (!hold.end() || !session.isReady()) {
                    throw e;
                }
            } finally {
                hold.end();
            }
            cancellation.throwIfCancelled();
            session.all(ROLLBACK);
        }
        return step.run(true);
    }

    @FunctionalInterface
    interface Step<T> {
        T run(boolean again);
    }
}
