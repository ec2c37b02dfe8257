package dev.rekindle.cache.postgres;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.postgres.rows.RowFormat;
import dev.rekindle.cache.postgres.rows.RowSink;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import dev.rekindle.engine.Answer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A portal's rows, and how far they have been sent. */
final class Rowset {
    private static final Rows NONE = new Rows(new byte[0]);

    final List<Column> columns;
    final RowFormat format;
    private final Client client;
    private final @Nullable RowFeed feed;
    private final Runnable requireRights;
    private RowFormat.@Nullable Encoded encoded;
    private Rows chunk;
    private Rows.@Nullable Cursor cursor;

    private Rowset(
            Client client,
            List<Column> columns,
            RowFormat format,
            Rows first,
            @Nullable RowFeed feed,
            Runnable requireRights) {
        this.client = client;
        this.columns = columns;
        this.format = format;
        this.chunk = first;
        this.feed = feed;
        this.requireRights = requireRights;
    }

    /** {@code requireRights} throws once the caller may no longer have these rows. */
    static Rowset whole(
            Client client,
            Result result,
            RowFormat format,
            RowFormat.@Nullable Encoded encoded,
            Runnable requireRights) {
        Rowset rows = new Rowset(client, result.columns(), format, result.rows(), null, requireRights);
        rows.encoded = encoded;
        return rows;
    }

    static Rowset streamed(
            Client client, List<Column> columns, RowFormat format, RowFeed feed, Runnable requireRights) {
        return new Rowset(client, columns, format, NONE, feed, requireRights);
    }

    static Rows.Cursor onlyRow(Answer answer) {
        if (!(answer instanceof Answer.Whole whole)) {
            throw Errors.limit("The value is too large to be read in binary. Send it as text.");
        }
        Rows.Cursor row = whole.result().result().rows().cursor();
        row.next();
        return row;
    }

    /** Whether the source is still waiting to hand over rows. */
    boolean holdsSource() {
        return feed != null && !feed.hasEnded();
    }

    /** The rows that it keeps in memory, before any has been sent. */
    Rows held() {
        return chunk;
    }

    void describe() {
        if (encoded == null) {
            format.describe(client.out().buffer(), columns);
        } else {
            client.out().copy(encoded.description());
        }
    }

    /** Answers an Execute: the next rows, then CommandComplete or PortalSuspended. A null tag counts the rows. */
    CompletableFuture<Void> execute(long limit, @Nullable String tag, Cancellation cancellation) {
        Output out = client.out();
        RowFormat.Encoded ready = encoded;
        if (ready != null && tag == null && ready.count() < limit) {
            requireRights.run();
            encoded = null;
            chunk = NONE;
            return out.send(ready.rows()).thenRun(() -> out.copy(ready.complete()));
        }
        return send(limit, format.sink('D', columns), cancellation).thenAccept(sent -> {
            if (sent == limit) {
                out.message('s');
            } else {
                out.complete(tag == null ? "SELECT " + sent : tag);
            }
        });
    }

    /** Returns how many were sent, which is under the limit only if there are no more. */
    CompletableFuture<Long> send(long limit, RowSink sink, Cancellation cancellation) {
        Output out = client.out();
        encoded = null;
        long[] sent = {0};
        return Loop.repeat(() -> {
                    cancellation.throwIfCancelled();
                    requireRights.run();
                    Rows.Cursor row = cursor == null ? chunk.cursor() : cursor;
                    cursor = row;
                    for (int batch = 0; sent[0] < limit; batch++, sent[0]++) {
                        if (out.isFull() || batch == 10_000) {
                            return out.drained().thenApplyAsync(drained -> true, client.loop());
                        }
                        if (!row.next()) {
                            return feed == null
                                    ? completedFuture(false)
                                    : feed.next().thenApply(this::take);
                        }
                        sink.write(out.buffer(), chunk.data(), row);
                    }
                    return completedFuture(false);
                })
                .thenApply(done -> sent[0]);
    }

    private boolean take(Optional<Rows> next) {
        chunk = next.orElse(NONE);
        cursor = null;
        return next.isPresent();
    }
}
