package dev.rekindle.catalog.repository;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.audit.AuditRecord;
import dev.rekindle.catalog.document.JsonText;
import dev.rekindle.catalog.document.Printer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the audit log says of a commit. A draft's content is left out, since nothing has checked it. */
final class ChangeRecords {
    private ChangeRecords() {}

    static List<AuditRecord> of(String actor, Catalog before, Commit commit) {
        Instant now = Instant.now();
        List<AuditRecord> records = new ArrayList<>();
        for (Entity<?> entity : commit.change().puts()) {
            String action = before.find(entity.id()).isPresent() ? "updated" : "created";
            records.add(record(now, actor, action, entity.id(), JsonText.write(Printer.withoutSecrets(entity))));
        }
        commit.change().deletes().forEach(id -> records.add(record(now, actor, "deleted", id, null)));
        commit.drafts().forEach(draft -> records.add(record(now, actor, "draft-saved", draft.id(), null)));
        commit.droppedDrafts().forEach(id -> records.add(record(now, actor, "draft-deleted", id, null)));
        if (commit.reload()) {
            records.add(new AuditRecord(now, AuditRecord.Type.CHANGE, actor, null, "copies-purged", null, null, 1));
        }
        return records;
    }

    private static AuditRecord record(Instant now, String actor, String action, EntityId id, @Nullable String detail) {
        return new AuditRecord(now, AuditRecord.Type.CHANGE, actor, null, action, id.toString(), detail, 1);
    }
}
