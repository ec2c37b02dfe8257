package dev.rekindle.cache.postgres;

import com.google.common.base.Throwables;
import dev.rekindle.cache.postgres.command.Command;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers a logged-in client's messages, by the simple and the extended protocol. */
final class Conversation {
    private final Client client;
    private final Output out;
    private final Connection connection;
    private final Backends.Backend backend;
    private final SessionSettings settings;
    private final Portals portals;
    private final Transaction transaction;
    private final Reader reader;
    private final Commands commands;
    private @Nullable Portal running;
    private boolean skippingToSync;
    private boolean idle = true;
    private boolean closed;

    Conversation(Client client, SessionSettings settings, Connection connection) {
        this.client = client;
        this.out = client.out();
        this.connection = connection;
        this.settings = settings;
        Backends backends = client.services().backends();
        this.backend = backends.register(
                client.caller().principal().name(),
                () -> client.loop().execute(() -> cancel("user request")),
                () -> client.loop()
                        .execute(() -> connection.end("57P01", "terminating connection due to administrator command")),
                () -> client.loop().execute(connection::pump));
        this.portals = new Portals(backends);
        this.transaction = new Transaction(client, settings, portals);
        this.reader = new Reader(client, settings, transaction);
        this.commands = new Commands(
                out, settings, transaction, portals, reader, new LocalQueries(client, settings, reader, backend.id()));
    }

    void greet() {
        settings.report();
        out.message('K', bytes -> bytes.writeInt(backend.id()).writeInt(backend.secret()));
        out.ready(transaction.status());
    }

    /** Reports an error to the client, and fails only if the connection must end. */
    CompletableFuture<Void> handle(char type, Body body) {
        idle = false;
        CompletableFuture<Void> step;
        try {
            step = dispatch(type, body);
        } catch (RuntimeException e) {
            step = CompletableFuture.failedFuture(e);
        }
        return step.handle((done, failure) -> {
            Portal stopped = running;
            running = null;
            if (failure != null) {
                Optional.ofNullable(stopped).ifPresent(Portal::close);
                fail(failure);
                skippingToSync = type != 'Q' && type != 'F';
            }
            if (type == 'S' || ((type == 'Q' || type == 'F') && !skippingToSync)) {
                skippingToSync = false;
                transaction.endImplicit();
                settings.report();
                out.ready(transaction.status());
                idle = transaction.status() == 'I';
            }
            return null;
        });
    }

    /** Whether the client has all its answers, and no transaction. */
    boolean isIdle() {
        return idle;
    }

    void close() {
        closed = true;
        if (running != null) {
            running.close();
        }
        client.services().backends().remove(backend);
        portals.close();
        transaction.close();
    }

    private CompletableFuture<Void> dispatch(char type, Body body) {
        if (skippingToSync && "QPBDECF".indexOf(type) >= 0) {
            return Loop.DONE;
        }
        switch (type) {
            case 'Q' -> {
                return query(body);
            }
            case 'P' -> {
                return parse(body);
            }
            case 'B' -> {
                return bind(body);
            }
            case 'D' -> {
                return describe(body);
            }
            case 'E' -> {
                return execute(body);
            }
            case 'C' -> forget(body);
            case 'S', 'H' -> body.end();
            case 'X' -> connection.close();
            case 'F' -> throw Errors.unsupported("Rekindle does not support fast-path calls or large objects.");
            case 'd', 'c', 'f' -> {} // The rest of a COPY FROM that was refused.
            default -> throw FatalException.violation("invalid frontend message type " + (int) type);
        }
        return Loop.DONE;
    }

    private CompletableFuture<Void> query(Body body) {
        String text = body.string();
        body.end();
        portals.forgetUnnamed();
        return script(text).thenCompose(script -> {
            if (script.size() == 1) {
                return run(script.get(0));
            }
            transaction.beginImplicit();
            Iterator<Command> rest = script.iterator();
            return Loop.repeat(() -> run(rest.next())
                    .thenCompose(done -> out.hasRoom() ? Loop.DONE : out.drained())
                    .thenApply(done -> rest.hasNext()));
        });
    }

    private CompletableFuture<Void> run(Command command) {
        if (command.parameters() > 0) {
            throw Errors.of("42P02", "there is no parameter $" + command.parameters());
        }
        transaction.admit(command);
        Portal portal = new Portal(new Prepared(command, List.of(), 0), List.of(), null, 0);
        return watched(portal, () -> commands.execute(portal, Long.MAX_VALUE));
    }

    private CompletableFuture<Void> parse(Body body) {
        String name = body.string();
        String text = body.string();
        List<Integer> types = new ArrayList<>();
        for (int left = body.count(); left > 0; left--) {
            types.add(body.int32());
        }
        body.end();
        int size = body.size();
        if (name.isEmpty()) {
            portals.forgetStatement(name);
        }
        return script(text).thenAccept(script -> {
            if (script.size() > 1) {
                throw Errors.of("42601", "cannot insert multiple commands into a prepared statement");
            }
            transaction.admit(script.get(0));
            Prepared statement = new Prepared(script.get(0), types, size);
            if (statement.command() instanceof Command.Calls calls) {
                LocalQueries.inferTypes(statement, calls);
            }
            portals.add(name, statement);
            out.message('1');
        });
    }

    private CompletableFuture<Void> bind(Body body) {
        String name = body.string();
        Prepared statement = portals.statement(body.string());
        List<Boolean> binary = body.formats();
        List<byte @Nullable []> values = new ArrayList<>();
        for (int left = body.count(); left > 0; left--) {
            values.add(body.value());
        }
        List<Boolean> formats = body.formats();
        body.end();
        if (values.size() != statement.parameters() || (binary.size() > 1 && binary.size() != values.size())) {
            throw Errors.of(
                    "08P01",
                    "bind message supplies %d parameters and %d formats, but the statement requires %d"
                            .formatted(values.size(), binary.size(), statement.parameters()));
        }
        transaction.admit(statement.command());
        Portal portal = new Portal(statement, new ArrayList<>(values.size()), formats, body.size());
        return watched(portal, () -> reader.bind(portal, values, binary)).thenRun(() -> {
            portals.add(name, portal);
            out.message('2');
        });
    }

    private CompletableFuture<Void> describe(Body body) {
        boolean ofStatement = isStatement(body);
        String name = body.string();
        body.end();
        Portal portal = ofStatement ? new Portal(portals.statement(name), List.of(), null, 0) : portals.portal(name);
        transaction.admit(portal.command());
        return watched(portal, () -> ofStatement ? commands.describeStatement(portal) : commands.describe(portal));
    }

    private CompletableFuture<Void> execute(Body body) {
        String name = body.string();
        int limit = body.int32();
        body.end();
        Portal portal = portals.portal(name);
        transaction.admit(portal.command());
        return watched(portal, () -> commands.execute(portal, limit <= 0 ? Long.MAX_VALUE : limit));
    }

    private void forget(Body body) {
        boolean ofStatement = isStatement(body);
        String name = body.string();
        body.end();
        if (ofStatement) {
            portals.forgetStatement(name);
        } else {
            portals.forgetPortal(name);
        }
        out.message('3');
    }

    private CompletableFuture<List<Command>> script(String text) {
        return client.loop().resume(client.services().scripts().read(text));
    }

    /** Runs a portal's work so that a cancel request, the statement timeout or the client's leaving stops it. */
    private CompletableFuture<Void> watched(Portal portal, Supplier<CompletableFuture<Void>> work) {
        if (closed) {
            throw Output.gone();
        }
        running = portal;
        Duration timeout = settings.current().timeout();
        CompletableFuture<Void> step = work.get();
        if (!step.isDone() && !timeout.isZero()) {
            var timer = client.loop().after(timeout, () -> cancel("statement timeout"));
            return step.whenComplete((done, failure) -> timer.cancel(false));
        }
        return step;
    }

    private void cancel(String cause) {
        if (running != null) {
            running.cancellation.cancel(
                    new RekindleException(ErrorCode.CANCELLED, "canceling statement due to " + cause));
        }
    }

    private void fail(Throwable cause) {
        if (Throwables.getRootCause(cause) instanceof FatalException fatal) {
            throw fatal;
        }
        RekindleException failure = connection.report(cause);
        if (failure.code() == ErrorCode.UNAUTHENTICATED) {
            throw new FatalException(failure.sqlState(), failure.getMessage());
        }
        out.error(failure.report().isEmpty() || isAdministrator() ? failure : Errors.withoutContext(failure));
        transaction.fail();
    }

    private boolean isAdministrator() {
        try {
            return client.caller()
                    .actingAs(settings.current().given())
                    .principal()
                    .administrator();
        } catch (RekindleException unsure) {
            return false;
        }
    }

    private static boolean isStatement(Body body) {
        char kind = body.letter();
        if (kind != 'S' && kind != 'P') {
            throw FatalException.violation("invalid message subtype " + (int) kind);
        }
        return kind == 'S';
    }
}
