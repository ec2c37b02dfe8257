package dev.rekindle.cache.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.rekindle.cache.postgres.command.Command;
import dev.rekindle.cache.postgres.command.SettingParser;
import dev.rekindle.cache.postgres.rows.BinaryParameters;
import dev.rekindle.cache.postgres.rows.Oids;
import dev.rekindle.cache.postgres.rows.RowFormat;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Form;
import dev.rekindle.core.query.Freshness;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import dev.rekindle.engine.Answer;
import dev.rekindle.engine.Served;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A session's one way to the source. All that it asks is a read, which is allowed, screened and limited as any other. */
final class Reader {
    private static final String COPIED = """
            select (select pg_catalog.string_agg(pg_catalog.quote_ident(a.attname), ', ' order by a.attnum)
                from pg_catalog.pg_attribute a
                where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped and a.attgenerated = ''),
              c.relkind = 'r'
            from pg_catalog.pg_class c where c.oid = $1::pg_catalog.regclass""";

    private final Client client;
    private final SessionSettings settings;
    private final Transaction transaction;
    private @Nullable Served last;

    Reader(Client client, SessionSettings settings, Transaction transaction) {
        this.client = client;
        this.settings = settings;
        this.transaction = transaction;
    }

    /** How the last query was served. */
    @Nullable
    Served last() {
        return last;
    }

    /** Has the source say what the portal's statement takes and returns, and notes it there. */
    CompletableFuture<List<Column>> describe(Portal portal, Command.Read read) {
        Prepared statement = portal.statement;
        return settings.confirmed().thenCompose(now -> {
            Query query = query(read.sql(), List.of(), statement.declaredTypes(), now, Form.DESCRIPTION);
            return ask(query, read.offset(), freshness(read, now), portal).thenApply(answer -> {
                Rows.Cursor types = Rowset.onlyRow(answer);
                statement.describedAs(Splitter.on(' ')
                        .omitEmptyStrings()
                        .splitToStream(Strings.nullToEmpty(types.text(0)))
                        .map(Integer::valueOf)
                        .toList());
                statement.returns(columns(answer));
                return columns(answer);
            });
        });
    }

    /** Gives the portal its parameters as text, so that one value has one key in whichever format it came. */
    CompletableFuture<Void> bind(Portal portal, List<byte @Nullable []> values, List<Boolean> binary) {
        if (!binary.contains(true)) {
            values.forEach(value -> portal.params.add(value == null ? null : Body.text(value)));
            return Loop.DONE;
        }
        return Loop.repeat(() -> {
            int at = portal.params.size();
            if (at == values.size()) {
                return completedFuture(false);
            }
            byte[] value = values.get(at);
            if (value == null || !binary.get(binary.size() == 1 ? 0 : at)) {
                return completedFuture(portal.params.add(value == null ? null : Body.text(value)));
            }
            return typeOf(portal, at)
                    .thenCompose(type -> decode(portal, type, value))
                    .thenApply(portal.params::add);
        });
    }

    /** Starts the portal's query. */
    CompletableFuture<Rowset> open(Portal portal, Command.Read read, List<Boolean> formats) {
        last = null;
        Pins.Pin pin = transaction.noteRead();
        boolean binary = formats.contains(true);
        return settings.confirmed(binary).thenCompose(now -> {
            if (!binary) {
                return run(portal, read, RowFormat.TEXT, now, pin);
            }
            List<Column> known = portal.statement.columns();
            return (known == null ? describe(portal, read) : completedFuture(known)).thenCompose(columns -> {
                RowFormat format = RowFormat.of(formats, columns.size());
                boolean converts = format.canConvert(columns, now.source().actual());
                return run(portal, read, new RowFormat(format.binary(), !converts), now, pin);
            });
        });
    }

    /** COPY leaves out a table's children and generated columns. A partitioned table has no rows but its children's. */
    CompletableFuture<Command.Read> queryOf(Portal portal, Command.Copy copy) {
        Command.Table table = copy.table();
        if (table == null) {
            return completedFuture(copy.read());
        }
        return settings.confirmed()
                .thenCompose(now -> ask(
                        query(COPIED, List.of(table.name()), List.of(Oids.TEXT), now, Form.TEXT),
                        -1,
                        Freshness.BYPASS,
                        portal))
                .thenApply(answer -> {
                    Rows.Cursor found = Rowset.onlyRow(answer);
                    return table.read(Strings.nullToEmpty(found.text(0)), "t".equals(found.text(1)));
                });
    }

    /** The value of a setting that only the source knows. */
    CompletableFuture<String> show(Portal portal, String name) {
        return settings.confirmed()
                .thenCompose(now -> ask(
                        query("show " + SettingParser.quoted(name), List.of(), List.of(), now, Form.TEXT),
                        -1,
                        Freshness.BYPASS,
                        portal))
                .thenApply(answer -> Strings.nullToEmpty(Rowset.onlyRow(answer).text(0)));
    }

    private CompletableFuture<Rowset> run(
            Portal portal, Command.Read read, RowFormat format, SessionSettings.Resolved now, Pins.@Nullable Pin pin) {
        Form form = format.bySource() ? Form.binary(format.binary()) : Form.TEXT;
        List<Integer> types = portal.statement.declaredTypes();
        Query query = query(read.sql(), portal.params, types, now, form);
        Runnable requireRights = new StandingRights(client, query);
        CompletableFuture<Answer> asked = pin == null
                ? ask(query, read.offset(), freshness(read, now), portal)
                : pin.snapshot(query, portal.cancellation)
                        .thenCompose(snapshot -> ask(
                                query(read.sql(), portal.params, types, now, form.asOf(snapshot)),
                                read.offset(),
                                Freshness.BYPASS,
                                portal));
        return asked.thenCompose(answer -> {
            last = pin == null ? answer.served() : pin.explain(answer.served());
            if (answer instanceof Answer.Streamed streamed) {
                RowFeed feed = new RowFeed(streamed.rows(), portal.cancellation, client.loop());
                portal.rows = Rowset.streamed(client, streamed.columns(), format, feed, requireRights);
            }
            portal.statement.returns(columns(answer));
            if (!(answer instanceof Answer.Whole whole)) {
                return completedFuture(requireNonNull(portal.rows));
            }
            Result result = whole.result().result();
            return answer.served().outcome() == Served.Outcome.BYPASS
                    ? completedFuture(Rowset.whole(client, result, format, null, requireRights))
                    : client.loop()
                            .resume(whole.result().as(format))
                            .thenApply(encoded -> Rowset.whole(client, result, format, encoded, requireRights));
        });
    }

    private CompletableFuture<Integer> typeOf(Portal portal, int parameter) {
        Command.Read read = Commands.readOf(portal.command());
        int known = portal.statement.typeOf(parameter);
        return known != 0 || read == null
                ? completedFuture(known)
                : describe(portal, read).thenApply(columns -> portal.statement.typeOf(parameter));
    }

    /** The text must be read back as the same value, which only the ISO style and exact floats promise. */
    private CompletableFuture<String> decode(Portal portal, int type, byte[] value) {
        String text = BinaryParameters.text(type, value);
        if (text != null) {
            return completedFuture(text);
        }
        return settings.confirmed().thenCompose(now -> {
            Query query = query(
                    "select $1", List.of(HexFormat.of().formatHex(value)), List.of(type), now, Form.BINARY_PARAMETERS);
            return ask(query, -1, Freshness.BOUNDED, portal)
                    .thenApply(
                            answer -> Strings.nullToEmpty(Rowset.onlyRow(answer).text(0)));
        });
    }

    private CompletableFuture<Answer> ask(Query query, int offset, Freshness freshness, Portal portal) {
        portal.cancellation.throwIfCancelled();
        CompletableFuture<Answer> answer = client.loop()
                .resume(client.services().reads().read(client.login(), query, freshness, portal.cancellation));
        return answer.exceptionally(failure -> {
            throw Errors.placed(RekindleException.of(failure), offset);
        });
    }

    private Query query(
            String sql, List<@Nullable String> params, List<Integer> types, SessionSettings.Resolved now, Form form) {
        return new Query(client.source(), sql, params, now.source().forwarded(), types, null, form);
    }

    private static Freshness freshness(Command.Read read, SessionSettings.Resolved now) {
        return Objects.requireNonNullElse(read.freshness(), now.freshness());
    }

    private static List<Column> columns(Answer answer) {
        return answer instanceof Answer.Whole whole
                ? whole.result().result().columns()
                : ((Answer.Streamed) answer).columns();
    }
}
