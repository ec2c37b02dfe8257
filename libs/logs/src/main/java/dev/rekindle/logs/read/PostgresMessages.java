package dev.rekindle.logs.read;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the executions among PostgreSQL's log messages, whatever their format. Parse, bind and fetch steps repeat a query,
 * and are not counted. Values follow in a detail of the execute step, or else of the bind step before it.
 */
final class PostgresMessages {
    private static final long MEMORY = 16 << 20;
    private static final String VALUES = "parameters: ";
    private static final Pattern LOGIN = Pattern.compile(" user=(\\S+) database=(\\S+)");

    private final Execution.Sink sink;
    private final Map<String, Backend> backends = new LinkedHashMap<>(64, 0.75f, true);
    private long weight;

    /** {@code backend} is the same for all the messages of a session. */
    record Message(String backend, String user, String database, long second, String text, boolean cut) {}

    private static final class Backend {
        Session session = new Session(false, "", "");

        @Nullable
        Execution awaitingValues;

        @Nullable
        String bound;

        @Nullable
        String boundValues;

        int weight;
    }

    PostgresMessages(Execution.Sink sink) {
        this.sink = sink;
    }

    /** Takes a message whose severity is LOG. */
    void log(Message message) {
        String text = message.text();
        if (text.startsWith("disconnection: ")) {
            end(backends.remove(message.backend()));
            return;
        }
        if (text.startsWith("connection authorized: ")) {
            end(backends.remove(message.backend()));
            var login = LOGIN.matcher(text);
            if (login.find()) {
                Backend backend = backendOf(message);
                backend.session = backend.session.as(login.group(1), login.group(2));
                reweigh(backend);
            }
            return;
        }
        int at = 0;
        long micros = Execution.UNKNOWN;
        int unit = text.startsWith("duration: ") ? text.indexOf(" ms") : -1;
        if (unit > 0) {
            micros = Numbers.scaled(text, "duration: ".length(), 3);
            at = unit + " ms".length();
            while (text.startsWith(" ", at)) {
                at++;
            }
        }
        boolean simple = text.startsWith("statement: ", at);
        boolean execute = text.startsWith("execute ", at) && !text.startsWith("execute fetch from ", at);
        if (unit > 0 || simple || execute || text.startsWith("bind ")) {
            step(message, at, micros, simple, execute);
        }
    }

    void detail(String of, String text, boolean cut) {
        Backend backend = backends.get(of);
        if (backend == null || !text.regionMatches(true, 0, VALUES, 0, VALUES.length())) {
            return;
        }
        backend.boundValues = text;
        if (backend.awaitingValues != null) {
            release(backend, cut);
        }
        reweigh(backend);
    }

    void finish() {
        backends.values().forEach(backend -> release(backend, false));
    }

    private void step(Message message, int at, long micros, boolean simple, boolean execute) {
        Backend backend = backendOf(message);
        String text = message.text();
        int colon = text.indexOf(": ", at);
        if (at == text.length()) {
            sink.took(backend.session, micros);
        } else if (colon > 0 && (simple || execute)) {
            String sql = text.substring(colon + 2);
            backend.boundValues = execute && sql.equals(backend.bound) ? backend.boundValues : null;
            backend.bound = null;
            backend.awaitingValues = new Execution(
                    backend.session, sql, List.of(), message.cut() ? Skip.TOO_LONG : null, message.second(), micros, 1);
            if (simple || !sql.contains("$1")) {
                backend.boundValues = null;
                release(backend, false);
            }
        } else {
            backend.bound = text.startsWith("bind ", at) ? text.substring(colon + 2) : null;
            backend.boundValues = null;
        }
        reweigh(backend);
    }

    private Backend backendOf(Message message) {
        Backend backend = backends.computeIfAbsent(message.backend(), unused -> new Backend());
        release(backend, false);
        backend.session = backend.session.as(message.user(), message.database());
        return backend;
    }

    private void release(Backend backend, boolean cut) {
        Execution held = backend.awaitingValues;
        String values = backend.boundValues;
        if (held == null) {
            return;
        }
        backend.awaitingValues = null;
        backend.boundValues = null;
        if (values == null) {
            sink.executed(held);
            return;
        }
        List<@Nullable String> params = new ArrayList<>();
        Skip fault = cut ? Skip.TOO_LONG : readValues(values, params);
        sink.executed(new Execution(
                held.session(),
                held.sql(),
                params,
                held.fault() == null ? fault : held.fault(),
                held.second(),
                held.micros(),
                1));
    }

    /** A value may itself hold {@code , $2 = }, so the quotes are followed. */
    private static @Nullable Skip readValues(String text, List<@Nullable String> params) {
        for (int at = text.indexOf(" = "); at > 0; at = text.indexOf(" = ", at)) {
            at += " = ".length();
            if (text.startsWith("NULL", at)) {
                params.add(null);
                continue;
            }
            int close = text.indexOf('\'', at + 1);
            while (close > 0 && text.startsWith("'", close + 1)) {
                close = text.indexOf('\'', close + 2);
            }
            if (!text.startsWith("'", at) || close < 0 || text.startsWith("...", close - 3)) {
                return Skip.CUT_PARAMETERS;
            }
            params.add(text.substring(at + 1, close).replace("''", "'"));
            at = close;
        }
        return null;
    }

    private void end(@Nullable Backend backend) {
        if (backend != null) {
            release(backend, false);
            weight -= backend.weight;
        }
    }

    /** A log need not say when a session ends, so those that have been silent for longest are forgotten. */
    private void reweigh(Backend backend) {
        int now = backend.session.weight()
                + Strings.nullToEmpty(backend.bound).length()
                + Strings.nullToEmpty(backend.boundValues).length()
                + (backend.awaitingValues == null
                        ? 0
                        : backend.awaitingValues.sql().length());
        weight += now - backend.weight;
        backend.weight = now;
        while (weight > MEMORY) {
            end(backends.remove(backends.keySet().iterator().next()));
        }
    }
}
