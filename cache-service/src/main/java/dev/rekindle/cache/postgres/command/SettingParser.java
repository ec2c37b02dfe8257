package dev.rekindle.cache.postgres.command;

import com.google.common.base.Ascii;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads SET, RESET and the name in SHOW, in all their spellings. */
public final class SettingParser {
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

    private SettingParser() {}

    public static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static Command set(Tokens tokens) {
        if (tokens.take("session", "characteristics", "as", "transaction")) {
            return isolation("default_transaction_isolation", modes(tokens), false);
        }
        boolean local = tokens.take("local");
        if (tokens.take("session", "authorization", "default")) {
            return new Command.Assign("role", null, local, "SET");
        }
        tokens.take("session");
        if (tokens.sees("authorization")) {
            throw Tokens.unsupported("To act as someone else, use SET ROLE or SET rekindle.user.");
        }
        if (tokens.take("transaction")) {
            return isolation("transaction_isolation", modes(tokens), true);
        }
        if (tokens.take("time", "zone")) {
            return new Command.Assign("timezone", zone(tokens), local, "SET");
        }
        String name = name(tokens);
        if (!tokens.takeAny("to", "=")) {
            name = switch (name) {
                case "role" -> name;
                case "schema" -> "search_path";
                case "names" -> "client_encoding";
                default -> throw tokens.syntaxError();
            };
        }
        return new Command.Assign(name, tokens.take("default") ? null : values(tokens, name), local, "SET");
    }

    static Command reset(Tokens tokens) {
        if (tokens.take("all")) {
            return new Command.ResetAll();
        }
        return new Command.Assign(
                tokens.take("session", "authorization") ? "role" : name(tokens), null, false, "RESET");
    }

    /** In lower case. */
    static String name(Tokens tokens) {
        if (tokens.take("time", "zone")) {
            return "timezone";
        }
        if (tokens.take("transaction", "isolation", "level")) {
            return "transaction_isolation";
        }
        if (tokens.take("session", "authorization")) {
            return "session_authorization";
        }
        StringJoiner name = new StringJoiner(".");
        do {
            name.add(tokens.name());
        } while (tokens.take("."));
        return Ascii.toLowerCase(name.toString());
    }

    /** Passes a transaction's modes. Only the isolation level matters, since every transaction is read-only. */
    static @Nullable Isolation modes(Tokens tokens) {
        Isolation isolation = null;
        while (!tokens.atEnd()) {
            if (tokens.take("isolation", "level")) {
                isolation = Stream.of(Isolation.values())
                        .filter(level -> tokens.take(level.text().split(" ")))
                        .findFirst()
                        .orElseThrow(tokens::syntaxError);
            } else if (!tokens.take("read", "only")
                    && !tokens.take("read", "write")
                    && !tokens.take("not", "deferrable")) {
                tokens.expect("deferrable");
            }
            tokens.take(",");
        }
        return isolation;
    }

    private static Command isolation(String setting, @Nullable Isolation level, boolean local) {
        return level == null ? new Command.Ignored("SET") : new Command.Assign(setting, level.text(), local, "SET");
    }

    private static @Nullable String zone(Tokens tokens) {
        if (tokens.takeAny("local", "default")) {
            return null;
        }
        if (!tokens.take("interval")) {
            return tokens.value();
        }
        String offset = tokens.string();
        tokens.take("hour", "to", "minute");
        return "INTERVAL '" + offset + "'";
    }

    private static String values(Tokens tokens, String name) {
        StringJoiner values = new StringJoiner(", ");
        do {
            String value = tokens.value();
            values.add(name.equals("search_path") && !PLAIN_NAME.matcher(value).matches() ? quoted(value) : value);
        } while (tokens.take(","));
        return values.toString();
    }
}
