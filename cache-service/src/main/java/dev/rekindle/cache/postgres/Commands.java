package dev.rekindle.cache.postgres;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.postgres.command.Command;
import dev.rekindle.cache.postgres.command.Isolation;
import dev.rekindle.cache.postgres.rows.CopyOptions;
import dev.rekindle.cache.postgres.rows.CopyWriter;
import dev.rekindle.cache.postgres.rows.RowFormat;
import dev.rekindle.core.query.Column;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes and runs a session's commands. */
final class Commands {
    private final Output out;
    private final SessionSettings settings;
    private final Transaction transaction;
    private final Portals portals;
    private final Reader reader;
    private final LocalQueries local;

    Commands(
            Output out,
            SessionSettings settings,
            Transaction transaction,
            Portals portals,
            Reader reader,
            LocalQueries local) {
        this.out = out;
        this.settings = settings;
        this.transaction = transaction;
        this.portals = portals;
        this.reader = reader;
        this.local = local;
    }

    /** The query in it, if there is one. */
    static Command.@Nullable Read readOf(Command command) {
        if (command instanceof Command.Declare declare) {
            return declare.read();
        }
        return command instanceof Command.Copy copy ? copy.read() : command instanceof Command.Read read ? read : null;
    }

    /** The portal is a blank one, made for the occasion. */
    CompletableFuture<Void> describeStatement(Portal portal) {
        Prepared statement = portal.statement;
        Command.Read read = readOf(portal.command());
        CompletableFuture<?> described = read == null ? Loop.DONE : reader.describe(portal, read);
        return described.thenRun(() -> {
            out.message('t', bytes -> {
                bytes.writeShort(statement.parameters());
                IntStream.range(0, statement.parameters()).forEach(i -> bytes.writeInt(statement.typeOf(i)));
            });
            describe(portal.command() instanceof Command.Read ? statement.columns() : columns(portal), List.of());
        });
    }

    /** A query is run to describe it, since Execute nearly always follows, and a hit knows its columns. */
    CompletableFuture<Void> describe(Portal portal) {
        if (portal.command() instanceof Command.Read) {
            return open(portal).thenAccept(Rowset::describe);
        }
        describe(columns(portal), portal.formatsOrText());
        return Loop.DONE;
    }

    /** In the simple protocol it describes the rows too. */
    CompletableFuture<Void> execute(Portal portal, long limit) {
        Command command = portal.command();
        if (command instanceof Command.Read || command instanceof Command.Show || command instanceof Command.Calls) {
            String tag =
                    command instanceof Command.Read read ? read.tag() : command instanceof Command.Show ? "SHOW" : null;
            return open(portal).thenCompose(rows -> {
                if (portal.formats == null) {
                    rows.describe();
                }
                return rows.execute(limit, tag, portal.cancellation);
            });
        }
        if (command instanceof Command.Fetch fetch) {
            return fetch(portal, fetch, limit);
        }
        if (command instanceof Command.Empty) {
            out.message('I');
            return Loop.DONE;
        }
        if (portal.performed) {
            throw Errors.of("55000", "portal cannot be run");
        }
        portal.performed = true;
        return perform(portal, command).thenAccept(out::complete);
    }

    /** Returns its tag. */
    private CompletableFuture<String> perform(Portal portal, Command command) {
        if (command instanceof Command.Begin begin) {
            transaction.begin();
            return isolate(begin.isolation()).thenApply(done -> begin.tag());
        } else if (command instanceof Command.End end) {
            return end(end);
        } else if (command instanceof Command.Assign assign) {
            return assign(assign).thenApply(done -> assign.tag());
        } else if (command instanceof Command.ResetAll) {
            return settings.reset(false).thenApply(done -> "RESET");
        } else if (command instanceof Command.DiscardAll) {
            if (transaction.isBlock()) {
                throw Errors.of("25001", "DISCARD ALL cannot run inside a transaction block");
            }
            portals.forgetPortals(any -> true);
            portals.forgetStatements();
            return settings.reset(true).thenApply(done -> "DISCARD ALL");
        } else if (command instanceof Command.Declare declare) {
            return declare(portal, declare).thenApply(rows -> "DECLARE CURSOR");
        } else if (command instanceof Command.Copy copy) {
            return copy(portal, copy).thenApply(count -> "COPY " + count);
        }
        return completedFuture(performAtOnce(command));
    }

    private String performAtOnce(Command command) {
        if (command instanceof Command.Savepoint savepoint) {
            transaction.savepoint(savepoint.name());
            return "SAVEPOINT";
        } else if (command instanceof Command.Release release) {
            transaction.release(release.name());
            return "RELEASE";
        } else if (command instanceof Command.RollbackTo rollback) {
            transaction.rollBackTo(rollback.name());
            return "ROLLBACK";
        } else if (command instanceof Command.Deallocate deallocate) {
            if (deallocate.name() == null) {
                portals.forgetStatements();
                return "DEALLOCATE ALL";
            }
            portals.statement(deallocate.name());
            portals.forgetStatement(deallocate.name());
            return "DEALLOCATE";
        } else if (command instanceof Command.CloseCursor close) {
            if (close.name() == null) {
                portals.forgetPortals(any -> true);
                return "CLOSE CURSOR ALL";
            }
            portals.portal(close.name());
            portals.forgetPortal(close.name());
            return "CLOSE CURSOR";
        }
        return ((Command.Ignored) command).tag();
    }

    private CompletableFuture<String> end(Command.End end) {
        Isolation isolation = transaction.isolation();
        if (end.chain()) {
            transaction.requireExplicit("AND CHAIN");
        }
        String tag = transaction.end(end.commit()) ? "COMMIT" : "ROLLBACK";
        if (!end.chain()) {
            return completedFuture(tag);
        }
        transaction.begin();
        return isolate(isolation).thenApply(done -> tag);
    }

    private CompletableFuture<Void> isolate(@Nullable Isolation asked) {
        if (asked == null || asked == settings.current().isolation()) {
            return Loop.DONE;
        }
        transaction.requireIsolationOpen(asked.text());
        return settings.set(OwnSettings.ISOLATION, asked.text(), true);
    }

    private CompletableFuture<Void> assign(Command.Assign assign) {
        if (assign.local() && !transaction.isBlock()) {
            out.warning("25P01", "SET LOCAL can only be used in transaction blocks");
        }
        if (assign.name().equals(OwnSettings.ISOLATION)) {
            return isolate(assign.value() == null ? null : OwnSettings.isolation(assign.value()));
        }
        // A new default is for later transactions.
        CompletableFuture<Void> ready = assign.name().equals(OwnSettings.DEFAULT_ISOLATION)
                ? settings.set(
                        OwnSettings.ISOLATION, settings.current().isolation().text(), true)
                : Loop.DONE;
        return ready.thenCompose(done -> settings.set(assign.name(), assign.value(), assign.local()));
    }

    private CompletableFuture<Rowset> open(Portal portal) {
        if (portal.rows != null) {
            return completedFuture(portal.rows);
        }
        return keep(
                portal,
                portal.command() instanceof Command.Read read
                        ? reader.open(portal, read, portal.formatsOrText())
                        : local.run(portal));
    }

    private CompletableFuture<Rowset> keep(Portal portal, CompletableFuture<Rowset> opening) {
        return opening.thenApply(rows -> {
            portals.retain(portal, rows.held());
            portal.rows = rows;
            return rows;
        });
    }

    private CompletableFuture<Rowset> declare(Portal portal, Command.Declare declare) {
        if (!declare.hold() && !transaction.isBlock()) {
            transaction.requireExplicit("DECLARE CURSOR");
        }
        Portal cursor = portal.cursor(declare);
        portals.add(declare.name(), cursor);
        return onBehalfOf(portal, cursor, open(cursor));
    }

    private CompletableFuture<Void> fetch(Portal portal, Command.Fetch fetch, long limit) {
        Portal cursor = portals.portal(fetch.cursor());
        if (!(cursor.command() instanceof Command.Read)) {
            throw Errors.unsupported("Only a query's portal can be fetched from.");
        }
        long count = Math.min(limit, fetch.count() - portal.fetched);
        CompletableFuture<Long> fetching = open(cursor).thenCompose(rows -> {
            if (fetch.move()) {
                return rows.send(fetch.count(), (bytes, data, row) -> {}, cursor.cancellation);
            }
            if (portal.formats == null) {
                rows.describe();
            }
            return rows.send(count, fetchFormat(portal, rows).sink('D', rows.columns), cursor.cancellation);
        });
        return onBehalfOf(portal, cursor, fetching).thenAccept(sent -> {
            portal.fetched += sent;
            if (sent == limit && !fetch.move()) {
                out.message('s');
            } else {
                out.complete((fetch.move() ? "MOVE " : "FETCH ") + sent);
            }
        });
    }

    /** In the extended protocol a FETCH has formats of its own. */
    private RowFormat fetchFormat(Portal fetch, Rowset rows) {
        RowFormat asked = fetch.formats == null ? rows.format : RowFormat.of(fetch.formats, rows.columns.size());
        if (asked.binary().equals(rows.format.binary())) {
            return rows.format;
        }
        if (rows.format.bySource()
                || !asked.canConvert(rows.columns, settings.current().source().actual())) {
            throw Errors.unsupported(
                    "These columns can be fetched only in the format that the cursor was declared with.");
        }
        return asked;
    }

    private CompletableFuture<Long> copy(Portal portal, Command.Copy copy) {
        List<Boolean> formats = List.of(copy.options().kind() == CopyOptions.Kind.BINARY);
        CompletableFuture<Rowset> opening =
                reader.queryOf(portal, copy).thenCompose(read -> reader.open(portal, read, formats));
        return keep(portal, opening).thenCompose(rows -> {
            CopyWriter writer = new CopyWriter(copy.options(), rows.columns, rows.format);
            writer.begin(out.buffer());
            return rows.send(Long.MAX_VALUE, writer, portal.cancellation).thenApply(count -> {
                writer.end(out.buffer());
                return count;
            });
        });
    }

    /** While a statement works on a cursor, stopping the one stops the other. */
    private static <T> CompletableFuture<T> onBehalfOf(Portal portal, Portal cursor, CompletableFuture<T> work) {
        portal.cancellation.onCancel(reason -> {
            if (!work.isDone()) {
                cursor.cancellation.cancel(reason);
            }
        });
        return work;
    }

    /** Null if it returns no rows. */
    private @Nullable List<Column> columns(Portal portal) {
        if (portal.command() instanceof Command.Fetch fetch && !fetch.move()) {
            return portals.portal(fetch.cursor()).statement.columns();
        }
        return LocalQueries.columns(portal.command());
    }

    private void describe(@Nullable List<Column> columns, List<Boolean> formats) {
        if (columns == null) {
            out.message('n');
        } else {
            RowFormat.of(formats, columns.size()).describe(out.buffer(), columns);
        }
    }
}
