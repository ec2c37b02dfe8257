package dev.rekindle.cache.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.rekindle.access.Caller;
import dev.rekindle.cache.postgres.command.Isolation;
import dev.rekindle.cache.postgres.command.Values;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Freshness;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One session's settings. A change takes effect only once the caller's rights and the source have accepted it. */
final class SessionSettings {
    private static final int MAX_SETTINGS = 60;
    private static final int MAX_LENGTH = 4_096;
    private static final Set<String> IDENTITY = Set.of("role", Caller.ACT_AS);
    private static final Pattern DATE_STYLE = Pattern.compile("(?i)iso|postgres|sql|german|default");
    private static final Pattern DATE_ORDER = Pattern.compile("(?i)ymd|dmy|mdy|euro|us|german|default");
    private static final List<String> REPORTED = List.of(
            "application_name",
            "client_encoding",
            "datestyle",
            "default_transaction_read_only",
            "integer_datetimes",
            "intervalstyle",
            "is_superuser",
            "server_encoding",
            "server_version",
            "session_authorization",
            "standard_conforming_strings",
            "timezone");

    private final Client client;
    private final Map<String, String> initial;
    private final Map<String, String> reported = new HashMap<>();
    private State state;
    private boolean changed = true;

    /** One set of values, and what follows from them. */
    record Resolved(
            Map<String, String> given, SourceView source, Freshness freshness, Duration timeout, Isolation isolation) {}

    /** {@code current} is {@code lasting} with the transaction's SET LOCALs. */
    record State(Resolved lasting, Resolved current) {}

    private SessionSettings(Client client, Resolved initial) {
        this.client = client;
        this.initial = initial.given();
        this.state = new State(initial, initial);
    }

    /** pgjdbc always sends its machine's time zone. A caller who may not choose one is told the zone in force instead. */
    static CompletableFuture<SessionSettings> open(Client client, Map<String, String> given) {
        Map<String, String> checked = new HashMap<>();
        given.forEach((name, value) -> put(checked, name, value));
        return resolve(client, checked, null)
                .exceptionallyCompose(failure -> Set.of(ErrorCode.ACCESS_DENIED, ErrorCode.UNSUPPORTED)
                                        .contains(RekindleException.of(failure).code())
                                && checked.remove("timezone") != null
                        ? resolve(client, checked, null)
                        : CompletableFuture.failedFuture(failure))
                .thenApply(resolved -> new SessionSettings(client, resolved));
    }

    /** As PostgreSQL spells it. */
    static String title(String name) {
        return switch (name) {
            case "timezone" -> "TimeZone";
            case "datestyle" -> "DateStyle";
            case "intervalstyle" -> "IntervalStyle";
            default -> name;
        };
    }

    Resolved current() {
        return state.current();
    }

    /** The current ones, fit to run a query under. */
    CompletableFuture<Resolved> confirmed() {
        return confirmed(false);
    }

    /** {@code converting} says that the answer's text will be read in the styles that the source is thought to use. */
    CompletableFuture<Resolved> confirmed(boolean converting) {
        State before = state;
        if (!before.current().source().isDue(client, converting)) {
            return completedFuture(before.current());
        }
        return resolve(client, before.current().given(), null).thenApply(renewed -> {
            restore(new State(hasLocals(before) ? before.lasting() : renewed, renewed));
            return renewed;
        });
    }

    State state() {
        return state;
    }

    void restore(State earlier) {
        state = earlier;
        changed = true;
    }

    void endTransaction() {
        if (hasLocals(state)) {
            restore(new State(state.lasting(), state.lasting()));
        }
    }

    /** A null value is the one that the session began with. */
    CompletableFuture<Void> set(String name, @Nullable String value, boolean local) {
        String full = value == null ? initial.get(name) : name.equals("datestyle") ? completeDateStyle(value) : value;
        return change(values -> put(values, name, full), local || name.equals(OwnSettings.ISOLATION));
    }

    /** As in PostgreSQL, RESET ALL keeps the role, and DISCARD ALL does not. */
    CompletableFuture<Void> reset(boolean identityToo) {
        Predicate<String> affected =
                name -> !name.equals(OwnSettings.ISOLATION) && (identityToo || !IDENTITY.contains(name));
        return change(
                values -> {
                    values.keySet().removeIf(affected);
                    values.putAll(Maps.filterKeys(initial, affected::test));
                },
                false);
    }

    /** Null if only the source knows. */
    @Nullable
    String value(String name) {
        Resolved now = current();
        String given = now.given().get(name);
        return switch (name) {
            case "session_authorization" -> client.user();
            case OwnSettings.ISOLATION -> now.isolation().text();
            case Caller.ACT_AS -> given == null ? client.user() : given;
            case "extra_float_digits" -> given == null ? now.source().actual().get(name) : given;
            default ->
                OwnSettings.DEFAULTS.containsKey(name) || SourceView.isCustom(name)
                        ? given == null ? OwnSettings.DEFAULTS.get(name) : given
                        : now.source().actual().get(name);
        };
    }

    /** Sends a ParameterStatus for each that has changed. */
    void report() {
        if (!changed) {
            return;
        }
        changed = false;
        for (String name : REPORTED) {
            String value = Strings.nullToEmpty(value(name));
            if (!value.equals(reported.put(name, value))) {
                client.out().parameterStatus(title(name), value);
            }
        }
    }

    private CompletableFuture<Void> change(Consumer<Map<String, String>> edit, boolean local) {
        State before = state;
        return edited(before.current(), edit)
                .thenCompose(current -> (local
                                ? completedFuture(before.lasting())
                                : hasLocals(before) ? edited(before.lasting(), edit) : completedFuture(current))
                        .thenAccept(lasting -> restore(new State(lasting, current))));
    }

    private CompletableFuture<Resolved> edited(Resolved before, Consumer<Map<String, String>> edit) {
        Map<String, String> values = new HashMap<>(before.given());
        edit.accept(values);
        return resolve(client, values, before.source());
    }

    /** Half a DateStyle keeps the other half as it is. */
    private String completeDateStyle(String value) {
        List<String> now = Splitter.on(", ").splitToList(Strings.nullToEmpty(value("datestyle")));
        return (DATE_STYLE.matcher(value).find() ? "" : now.get(0) + ", ")
                + value
                + (DATE_ORDER.matcher(value).find() ? "" : ", " + now.get(1));
    }

    @SuppressWarnings("ReferenceEquality") // Without SET LOCAL they are one object.
    private static boolean hasLocals(State state) {
        return state.current() != state.lasting();
    }

    private static void put(Map<String, String> values, String name, @Nullable String value) {
        if (value == null || (name.equals("role") && value.equals("none"))) {
            values.remove(name);
        } else if (name.length() + value.length() > MAX_LENGTH
                || (values.size() >= MAX_SETTINGS && !values.containsKey(name))) {
            throw Errors.limit("A session may have at most %d settings, of %d characters each."
                    .formatted(MAX_SETTINGS, MAX_LENGTH));
        } else {
            values.put(name, OwnSettings.checked(name, value));
        }
    }

    private static CompletableFuture<Resolved> resolve(
            Client client, Map<String, String> values, @Nullable SourceView known) {
        Map<String, String> given = Map.copyOf(values);
        Function<String, String> own = name -> given.getOrDefault(name, requireNonNull(OwnSettings.DEFAULTS.get(name)));
        Freshness freshness =
                OwnSettings.freshness(own.apply(OwnSettings.CONSISTENCY), own.apply(OwnSettings.MAX_STALE));
        Duration timeout = Values.duration(OwnSettings.TIMEOUT, own.apply(OwnSettings.TIMEOUT), "ms");
        Isolation isolation = OwnSettings.isolation(
                given.getOrDefault(OwnSettings.ISOLATION, own.apply(OwnSettings.DEFAULT_ISOLATION)));
        Map<String, String> asked = Map.copyOf(Maps.filterKeys(given, name -> !OwnSettings.DEFAULTS.containsKey(name)));
        return (known != null && known.asked().equals(asked) ? completedFuture(known) : SourceView.of(client, asked))
                .thenApply(source -> new Resolved(given, source, freshness, timeout, isolation));
    }
}
