package dev.rekindle.catalog.audit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which records to list, newest first. What is null does not narrow them.
 *
 * @param principal the real or the assumed one
 * @param before the id that the previous page ended with
 */
public record AuditFilter(
        AuditRecord.@Nullable Type type,
        @Nullable String principal,
        @Nullable String action,
        @Nullable String target,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable Long before,
        int limit) {}
