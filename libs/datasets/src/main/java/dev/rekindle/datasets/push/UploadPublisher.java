package dev.rekindle.datasets.push;

import dev.rekindle.catalog.kinds.Dataset;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.Duplicates;
import dev.rekindle.datasets.Publication;
import dev.rekindle.datasets.Published;
import dev.rekindle.datasets.Table;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Publishes an upload's chunks. The outcome commits with the version, so however often that is asked, it happens once. */
final class UploadPublisher {
    private final Uploads uploads;
    private final Pusher pusher;
    private final Upload upload;
    private final Upload.Terms terms;

    UploadPublisher(Uploads uploads, Pusher pusher, Upload upload) {
        this.uploads = uploads;
        this.pusher = pusher;
        this.upload = upload;
        terms = upload.terms();
    }

    /** Nothing cancels it, so a caller whose connection is lost can ask again for the outcome. */
    Upload.Outcome publish(long expectedChunks) {
        if (upload.outcome() != null) {
            return upload.outcome();
        }
        try {
            return publish(ready(expectedChunks));
        } catch (RekindleException e) {
            // Another request may have come first, whose rows this one then met.
            Upload.Outcome other = uploads.get(pusher, upload.id()).outcome();
            if (other == null) {
                throw e;
            }
            return other;
        }
    }

    private List<Chunk> ready(long expected) {
        List<Chunk> chunks = uploads.database.run(handle -> {
            UploadRows rows = new UploadRows(handle);
            rows.lock(upload.id(), uploads.expiry);
            return rows.chunks(upload.id());
        });
        for (Chunk chunk : chunks) {
            if (!chunk.wasTaken()) {
                throw new RekindleException(
                        ErrorCode.BAD_DATA,
                        "Chunk %s of %s was refused, so send it again or delete it. %s"
                                .formatted(chunk.name(), chunk.table(), chunk.refusal()));
            }
        }
        if (expected > 0 && expected != chunks.size()) {
            throw new RekindleException(
                    ErrorCode.VERSION_CONFLICT,
                    "The upload has %d chunks, and not %d.".formatted(chunks.size(), expected));
        }
        if (chunks.isEmpty() && !terms.listed()) {
            throw new RekindleException(ErrorCode.INVALID_REQUEST, "The upload has no chunks.");
        }
        return chunks;
    }

    private Upload.Outcome publish(List<Chunk> chunks) {
        long skipped = chunks.stream().mapToLong(Chunk::bad).sum();
        try (Publication next = uploads.datasets.begin(terms.dataset(), new Cancellation())) {
            terms.tables().forEach((table, shape) -> {
                List<Chunk> own = chunks.stream()
                        .filter(chunk -> chunk.table().equals(table))
                        .toList();
                if (terms.listed() || !own.isEmpty()) {
                    change(next, table, shape, own);
                }
            });
            long before = next.base().manifest().bytes();
            next.require(manifest -> {
                Dataset definition = pusher.requirePushing(terms.dataset());
                if (manifest.bytes() > before) {
                    uploads.quotas.requireDataset(definition, manifest.bytes());
                }
            });
            next.alongside((handle, published) -> finish(handle, chunks, outcome(published, skipped)));
            return outcome(next.commit(), skipped);
        }
    }

    private void change(Publication next, String table, TableShape shape, List<Chunk> chunks) {
        Table rows = Table.empty(shape)
                .with(chunks.stream().flatMap(chunk -> chunk.files().stream()).toList());
        for (Duplicates.Found found : next.duplicates(rows, true, 1)) {
            String files = chunks.stream()
                    .filter(chunk -> !Collections.disjoint(chunk.files(), found.files()))
                    .limit(5)
                    .map(Chunk::file)
                    .collect(Collectors.joining(" and "));
            throw new RekindleException(
                    ErrorCode.BAD_DATA,
                    "%d of the rows for %s have the key %s, in %s.".formatted(found.rows(), table, found.key(), files));
        }
        next.vouchForKeys(rows);
        switch (terms.mode()) {
            case REPLACE -> next.replace(table, rows);
            case APPEND -> next.append(table, rows);
            case UPSERT -> next.upsert(table, rows);
        }
    }

    private void finish(Handle handle, List<Chunk> chunks, Upload.Outcome outcome) {
        UploadRows rows = new UploadRows(handle);
        if (rows.lock(upload.id(), uploads.expiry).outcome() != null
                || !rows.chunks(upload.id()).equals(chunks)) {
            throw new RekindleException(
                    ErrorCode.VERSION_CONFLICT, "The upload's chunks changed while it was being published. Try again.");
        }
        rows.finish(upload.id(), outcome);
        String detail = "Version %d, by %s of %s."
                .formatted(
                        outcome.version(),
                        Labels.of(terms.mode()),
                        String.join(", ", outcome.tables().keySet()));
        Uploads.audit(handle, pusher, terms.dataset(), detail);
    }

    private static Upload.Outcome outcome(Published published, long skipped) {
        return new Upload.Outcome(published.version(), published.tables(), skipped);
    }
}
