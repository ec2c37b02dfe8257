package dev.rekindle.cache.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.rekindle.access.Caller;
import dev.rekindle.cache.postgres.command.Command;
import dev.rekindle.cache.postgres.command.Values;
import dev.rekindle.cache.postgres.rows.Oids;
import dev.rekindle.cache.postgres.rows.RowFormat;
import dev.rekindle.core.Labels;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import dev.rekindle.engine.Served;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers the statements that return a row about the session itself. */
final class LocalQueries {
    private final Client client;
    private final SessionSettings settings;
    private final Reader reader;
    private final int backendId;

    LocalQueries(Client client, SessionSettings settings, Reader reader, int backendId) {
        this.client = client;
        this.settings = settings;
        this.reader = reader;
        this.backendId = backendId;
    }

    /** Null if it is none of them. */
    static @Nullable List<Column> columns(Command command) {
        if (command instanceof Command.Show show) {
            return List.of(column(SessionSettings.title(show.name()), Oids.TEXT));
        }
        return command instanceof Command.Calls calls
                ? Lists.transform(
                        calls.calls(),
                        call -> column(call.column(), call.function().resultType()))
                : null;
    }

    /** Gives each parameter that has no declared type that of the argument which it is. */
    static void inferTypes(Prepared statement, Command.Calls calls) {
        List<Integer> types = new ArrayList<>(IntStream.range(0, statement.parameters())
                .mapToObj(statement::typeOf)
                .toList());
        for (Command.Call call : calls.calls()) {
            for (int i = 0; i < call.arguments().size(); i++) {
                int parameter = call.arguments().get(i).parameter();
                if (parameter > 0 && types.get(parameter - 1) == 0) {
                    types.set(parameter - 1, call.function().argumentTypes().get(i));
                }
            }
        }
        statement.describedAs(types);
    }

    CompletableFuture<Rowset> run(Portal portal) {
        client.caller();
        List<Column> columns = requireNonNull(columns(portal.command()));
        RowFormat format = RowFormat.of(portal.formatsOrText(), columns.size());
        CompletableFuture<List<String>> row = portal.command() instanceof Command.Calls calls
                ? call(portal, calls)
                : show(portal, ((Command.Show) portal.command()).name()).thenApply(List::of);
        return row.thenApply(cells -> Rowset.whole(
                client,
                new Result(columns, cells.isEmpty() ? new Rows(new byte[0]) : Rows.of(cells)),
                format,
                null,
                () -> {}));
    }

    private CompletableFuture<String> show(Portal portal, String name) {
        Optional<Served> last = Optional.ofNullable(reader.last());
        Optional<Cacheability.Bypass> bypass = last.map(Served::bypass);
        String value =
                switch (name) {
                    case "rekindle.last_status" ->
                        last.map(served -> Labels.of(served.outcome())).orElse("");
                    case "rekindle.last_staleness_ms" ->
                        last.map(served -> Long.toString(served.stalenessMillis()))
                                .orElse("");
                    case "rekindle.last_key" ->
                        last.map(served -> served.key().toString()).orElse("");
                    case "rekindle.last_reason" ->
                        bypass.map(why -> Labels.of(why.reason())).orElse("");
                    case "rekindle.last_explanation" ->
                        bypass.map(Cacheability.Bypass::explanation).orElse("");
                    default -> settings.value(name);
                };
        return value == null ? reader.show(portal, name) : completedFuture(value);
    }

    /** Empty for no row. */
    private CompletableFuture<List<String>> call(Portal portal, Command.Calls calls) {
        List<String> cells = new ArrayList<>();
        return Loop.repeat(() -> call(portal, calls.calls().get(cells.size())).thenApply(cell -> {
                    cells.add(cell);
                    return cells.size() < calls.calls().size();
                }))
                .thenApply(done -> calls.ifPresent() && cells.contains("f") ? List.of() : cells);
    }

    private CompletableFuture<String> call(Portal portal, Command.Call call) {
        return switch (call.function()) {
            case PG_BACKEND_PID -> completedFuture(Integer.toString(backendId));
            case PG_CANCEL_BACKEND -> signal(argument(call, 0, portal), false);
            case PG_TERMINATE_BACKEND -> signal(argument(call, 0, portal), true);
            case SET_CONFIG -> {
                String name = Ascii.toLowerCase(Strings.nullToEmpty(argument(call, 0, portal)));
                String local = Objects.requireNonNullElse(argument(call, 2, portal), "false");
                if (name.isEmpty() || name.equals(OwnSettings.ISOLATION)) {
                    throw Values.invalid("set_config needs the name of a setting that a query may change.");
                }
                String value = argument(call, 1, portal);
                yield settings.set(name, value, Values.flag("set_config", local))
                        .thenApply(
                                done -> Objects.requireNonNullElse(settings.value(name), Strings.nullToEmpty(value)));
            }
        };
    }

    private CompletableFuture<String> signal(@Nullable String pid, boolean terminates) {
        Integer id = Ints.tryParse(Strings.nullToEmpty(pid).strip());
        if (id == null) {
            return completedFuture("f");
        }
        Caller caller = client.caller();
        boolean administrator =
                caller.actingAs(settings.current().given()).principal().administrator();
        Signal signal = new Signal(
                id,
                terminates,
                administrator ? Signal.Sender.ADMINISTRATOR : Signal.Sender.USER,
                caller.principal().name());
        return client.loop()
                .resume(client.services().backends().send(signal))
                .thenApply(reached -> reached ? "t" : "f");
    }

    private static @Nullable String argument(Command.Call call, int index, Portal portal) {
        return call.arguments().get(index).value(portal.params);
    }

    private static Column column(String name, int type) {
        int size = type == Oids.BOOL ? 1 : type == Oids.INT4 ? Integer.BYTES : -1;
        return new Column(name, type, "", Column.JsonForm.STRING, 0, new Column.Layout(0, 0, size, -1));
    }
}
