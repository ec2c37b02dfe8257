package dev.rekindle.cache.postgres;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.rekindle.cache.postgres.rows.Frames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Takes a connection from its first byte to a session. Any failure ends the connection. */
final class Handshake {
    private static final int CANCEL_REQUEST = 80_877_102;
    private static final int TLS_REQUEST = 80_877_103;
    private static final int GSS_REQUEST = 80_877_104;
    private static final int PROTOCOL = 3;
    private static final int CLEAR_TEXT_PASSWORD = 3;
    private static final Pattern OPTION_WORD = Pattern.compile("(?:\\\\.|[^\\\\\\s]++)++", Pattern.DOTALL);

    private final Services services;
    private final boolean hasRoom;
    private final Connection connection;
    private final Output out;
    private final Loop loop;
    private final Set<Integer> requested = new HashSet<>();
    private final Map<String, String> settings = new HashMap<>();
    private String user = "";
    private String source = "";

    Handshake(Services services, boolean hasRoom, Connection connection, Output out, Loop loop) {
        this.services = services;
        this.hasRoom = hasRoom;
        this.connection = connection;
        this.out = out;
        this.loop = loop;
    }

    /** Until then, messages have no type. */
    boolean expectsStartUp() {
        return user.isEmpty();
    }

    CompletableFuture<Void> handle(char type, Body body) {
        if (!expectsStartUp()) {
            return logIn(type, body);
        }
        int code = body.int32();
        if (code == CANCEL_REQUEST) {
            Signal signal =
                    new Signal(body.int32(), false, Signal.Sender.SECRET_HOLDER, Integer.toString(body.int32()));
            // The client waits for the close, so that the request cannot stop its next statement.
            return loop.resume(services.backends().send(signal)).thenRun(connection::close);
        } else if ((code == TLS_REQUEST || code == GSS_REQUEST) && !connection.isEncrypted() && requested.add(code)) {
            body.end();
            if (code == TLS_REQUEST && services.offersTls() && hasRoom) {
                return connection.encrypt();
            }
            out.buffer().writeByte('N');
        } else {
            startUp(code, body);
        }
        return Loop.DONE;
    }

    private void startUp(int version, Body body) {
        if (version >>> Short.SIZE != PROTOCOL) {
            throw new FatalException("0A000", "unsupported frontend protocol: Rekindle supports 3.0");
        }
        if (services.backends().isDraining()) {
            throw new FatalException("57P03", "the database system is shutting down");
        }
        if (!hasRoom) {
            throw new FatalException("53300", "sorry, too many clients already");
        }
        List<String> extensions = new ArrayList<>();
        Map<String, String> given = new HashMap<>();
        for (String name = body.string(); !name.isEmpty(); name = body.string()) {
            String value = body.string();
            if (name.startsWith("_pq_.")) {
                extensions.add(name);
            } else {
                given.put(Ascii.toLowerCase(name), value);
            }
        }
        body.end();
        user = Strings.nullToEmpty(given.remove("user"));
        source = Objects.requireNonNullElse(Strings.emptyToNull(given.remove("database")), user);
        if (user.isEmpty()) {
            throw new FatalException("28000", "no user name specified in startup packet");
        }
        if (!connection.isPrivate()) {
            throw new FatalException(
                    "28000",
                    services.offersTls()
                            ? "A token is taken only over TLS. Connect with sslmode=verify-full."
                            : "A token is taken only over TLS or from loopback, and this server has no certificate.");
        }
        readOptions(Strings.nullToEmpty(given.remove("options")));
        settings.putAll(given);
        if (version != PROTOCOL << Short.SIZE || !extensions.isEmpty()) {
            out.message('v', bytes -> {
                bytes.writeInt(PROTOCOL << Short.SIZE).writeInt(extensions.size());
                extensions.forEach(name -> Frames.string(bytes, name));
            });
        }
        out.message('R', bytes -> bytes.writeInt(CLEAR_TEXT_PASSWORD));
    }

    private void readOptions(String options) {
        Iterator<String> words = OPTION_WORD
                .matcher(options)
                .results()
                .map(word -> word.group().replaceAll("(?s)\\\\(.)", "$1"))
                .iterator();
        while (words.hasNext()) {
            String word = words.next();
            String setting = word.equals("-c") && words.hasNext()
                    ? words.next()
                    : word.startsWith("-c") || word.startsWith("--") ? word.substring(2) : "";
            int equals = setting.indexOf('=');
            if (equals < 1) {
                throw new FatalException("42601", "Each of the options must have the form -c name=value.");
            }
            settings.put(
                    Ascii.toLowerCase(setting.substring(0, equals)).replace('-', '_'), setting.substring(equals + 1));
        }
    }

    private CompletableFuture<Void> logIn(char type, Body body) {
        if (type != 'p') {
            throw FatalException.violation("expected password response");
        }
        String password = body.string();
        body.end();
        return loop.resume(services.authenticator().login(user, password)).thenCompose(login -> {
            connection.identify(login);
            out.message('R', bytes -> bytes.writeInt(0));
            Client client = new Client(services, login, user, source, loop, out);
            return SessionSettings.open(client, settings).thenAccept(opened -> {
                Conversation conversation = new Conversation(client, opened, connection);
                connection.admit(conversation);
                conversation.greet();
            });
        });
    }
}
