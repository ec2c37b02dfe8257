package dev.rekindle.catalog.audit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened.
 *
 * @param principal who logged in, if anyone did
 * @param assumed whom they were acting as
 * @param action what a change did, a refusal's error code, or how a read was served
 * @param target the entity or the source, as {@code Kind/name}
 * @param count how many such things it stands for
 */
public record AuditRecord(
        Instant time,
        Type type,
        @Nullable String principal,
        @Nullable String assumed,
        String action,
        @Nullable String target,
        @Nullable String detail,
        long count) {
    public enum Type {
        CHANGE,
        REFUSAL,
        READ
    }

    AuditRecord at(Instant otherTime, long otherCount) {
        return new AuditRecord(otherTime, type, principal, assumed, action, target, detail, otherCount);
    }

    AuditRecord withDetail(String other) {
        return new AuditRecord(time, type, principal, assumed, action, target, other, count);
    }
}
