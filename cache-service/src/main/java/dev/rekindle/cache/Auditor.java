package dev.rekindle.cache;

import com.google.common.base.Ascii;
import dev.rekindle.access.Caller;
import dev.rekindle.access.Login;
import dev.rekindle.access.Permit;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.audit.AuditFilter;
import dev.rekindle.catalog.audit.AuditLog;
import dev.rekindle.catalog.audit.AuditRecord;
import dev.rekindle.catalog.audit.AuditTable;
import dev.rekindle.catalog.audit.SqlOutline;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Query;
import dev.rekindle.engine.Answer;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import dev.rekindle.runtime.RekindleConfig;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts reads and refusals in the audit log, for every protocol. No method blocks. */
@Startup
@Singleton
public class Auditor {
    private static final Set<ErrorCode> REFUSALS = EnumSet.of(
            ErrorCode.UNAUTHENTICATED,
            ErrorCode.ACCESS_DENIED,
            ErrorCode.RIGHTS_UNCONFIRMED,
            ErrorCode.RATE_LIMITED,
            ErrorCode.WRITE_REFUSED);
    /** This is how a caller is refused what they may not even know of. */
    private static final Set<ErrorCode> CONCEALED = EnumSet.of(ErrorCode.UNKNOWN_SOURCE, ErrorCode.NOT_FOUND);

    private static final int MAX_TEXT = 320;
    private static final int MAX_REFUSED_SQL = 8_000;

    private final AuditLog log;
    private final Definitions definitions;
    private final QueryEngine engine;

    /** Travels as a refusal's cause, from where the read is known to where the protocol is. */
    private static final class Attempt extends RuntimeException {
        private static final long serialVersionUID = 1;

        final String target;
        final String source;
        final @Nullable String assumed;
        final @Nullable String sql;

        Attempt(EntityId target, @Nullable String assumed, @Nullable String sql, Throwable cause) {
            super(null, cause, false, false);
            this.target = Ascii.truncate(target.toString(), MAX_TEXT, "...");
            this.source = target.name();
            this.assumed = assumed == null ? null : Ascii.truncate(assumed, MAX_TEXT, "...");
            this.sql = sql;
        }
    }

    Auditor(RekindleConfig config, Database database, Definitions definitions, QueryNode node, MeterRegistry metrics) {
        this.engine = node.engine();
        RekindleConfig.Audit audit = config.audit();
        if (audit.retention().toSeconds() < 1 || audit.queue().asLongValue() < 1) {
            throw new ConfigurationException("rekindle.audit.retention and .queue must be positive.");
        }
        this.log = new AuditLog(
                database, new AuditLog.Limits(audit.retention(), audit.queue().asLongValue()));
        this.definitions = definitions;
        metrics.gauge("rekindle.audit.queued.bytes", log, of -> (double) of.queuedBytes());
    }

    public CompletableFuture<List<AuditTable.Entry>> list(AuditFilter filter) {
        return log.list(filter);
    }

    /** Runs a read that must be audited, and gives its answer only once its record has been queued. */
    CompletableFuture<Answer> audited(
            Permit permit, Cancellation cancellation, Supplier<CompletableFuture<Answer>> read) {
        log.requireRoom();
        return read.get().whenComplete((answer, failure) -> {
            String real = permit.caller().authenticated().name();
            String acting = permit.caller().principal().name();
            Query query = permit.request().query();
            try {
                log.read(
                        new AuditRecord(
                                Instant.now(),
                                AuditRecord.Type.READ,
                                real,
                                acting.equals(real) ? null : acting,
                                failure == null ? Labels.of(answer.served().outcome()) : "failed",
                                Objects.requireNonNullElse(permit.entity(), Kinds.SOURCE.id(query.source()))
                                        .toString(),
                                query.sql(),
                                1),
                        engine.dialectOf(query.source()));
            } catch (RekindleException full) {
                cancellation.cancel();
                throw full;
            }
        });
    }

    /** Starts a read, and has any refusal of it carry what was asked for. */
    static <T> CompletableFuture<T> attempt(
            EntityId target, Map<String, String> settings, @Nullable String sql, Supplier<CompletableFuture<T>> read) {
        CompletableFuture<T> pending;
        try {
            pending = read.get();
        } catch (RekindleException e) {
            pending = CompletableFuture.failedFuture(e);
        }
        if (pending.isDone() && !pending.isCompletedExceptionally()) {
            return pending;
        }
        return pending.exceptionallyCompose(failure -> {
            RekindleException known = RekindleException.of(failure);
            return CompletableFuture.failedFuture(
                    REFUSALS.contains(known.code()) || CONCEALED.contains(known.code())
                            ? new RekindleException(
                                            known.code(),
                                            known.sqlState(),
                                            known.getMessage(),
                                            new Attempt(target, settings.get(Caller.ACT_AS), sql, known))
                                    .withReport(known.report())
                            : failure);
        });
    }

    /** Records the failure if it is a refusal. Its message is left out, since that may quote SQL or data. */
    void failed(RekindleException failure, Origin origin) {
        boolean concealed = CONCEALED.contains(failure.code());
        if (!concealed && !REFUSALS.contains(failure.code())) {
            return;
        }
        Principal principal = principalOf(origin.login());
        if (concealed && principal != null && principal.administrator()) {
            return;
        }
        Attempt attempt = failure.getCause() instanceof Attempt known ? known : null;
        String where = Ascii.truncate(origin.via(), MAX_TEXT, "...")
                + (origin.address() == null ? "" : " from " + origin.address());
        String sql = attempt == null || attempt.sql == null || attempt.sql.length() > MAX_REFUSED_SQL
                ? ""
                : ": " + SqlOutline.of(attempt.sql, engine.dialectOf(attempt.source));
        log.refusal(new AuditRecord(
                Instant.now(),
                AuditRecord.Type.REFUSAL,
                principal == null ? null : principal.name(),
                attempt == null ? null : attempt.assumed,
                failure.code().label(),
                attempt == null ? null : attempt.target,
                where + sql,
                1));
    }

    /** Before the database is closed. */
    void close(@Observes ShutdownEvent shutdown) {
        log.close();
    }

    private @Nullable Principal principalOf(@Nullable Login login) {
        try {
            return login == null ? null : login.principal(definitions.current());
        } catch (RekindleException revoked) {
            return null;
        }
    }
}
