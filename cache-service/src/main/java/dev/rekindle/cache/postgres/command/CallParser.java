package dev.rekindle.cache.postgres.command;

import dev.rekindle.sql.Token;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises a SELECT of {@link SessionFunction}s with constants or parameters as their arguments. */
final class CallParser {
    private static final int MAX_CALLS = 64;
    private static final Command.Argument PID_COLUMN = new Command.Argument(null, -1);

    private CallParser() {}

    /** Null if it is any other query. */
    static Command.@Nullable Calls parse(Tokens tokens) {
        List<Command.Call> calls = new ArrayList<>();
        do {
            Command.Call call = call(tokens);
            if (call == null || calls.size() == MAX_CALLS) {
                return null;
            }
            calls.add(call);
        } while (tokens.take(","));
        Command.Call first = calls.get(0);
        boolean ifPresent = calls.size() == 1 && first.arguments().equals(List.of(PID_COLUMN)) && tokens.take("from");
        if (ifPresent) {
            tokens.take("pg_catalog", ".");
            Command.Argument pid = tokens.take("pg_stat_activity", "where", "pid", "=") ? argument(tokens) : null;
            if (pid == null) {
                return null;
            }
            calls.set(0, new Command.Call(first.function(), List.of(pid), first.column()));
        }
        IntSummaryStatistics parameters = calls.stream()
                .flatMap(call -> call.arguments().stream())
                .mapToInt(Command.Argument::parameter)
                .summaryStatistics();
        return tokens.atEnd() && parameters.getMin() >= 0
                ? new Command.Calls(List.copyOf(calls), ifPresent, Math.max(0, parameters.getMax()))
                : null;
    }

    /** Sent to the source, such a call would seem to succeed: a client could believe that it had taken on a role. */
    static void refuseIfLost(Token name) {
        SessionFunction function = SessionFunction.named(name.name());
        if (function != null && function != SessionFunction.PG_BACKEND_PID) {
            throw Tokens.unsupported("Call %s in a SELECT of its own, with constants or parameters as its arguments."
                    .formatted(function.sqlName()));
        }
    }

    private static Command.@Nullable Call call(Tokens tokens) {
        tokens.take("pg_catalog", ".");
        SessionFunction function =
                tokens.atEnd() ? null : SessionFunction.named(tokens.next().name());
        if (function == null || !tokens.take("(")) {
            return null;
        }
        List<Command.Argument> arguments = new ArrayList<>();
        while (arguments.size() < function.argumentTypes().size()) {
            Command.Argument argument = arguments.isEmpty() || tokens.take(",") ? argument(tokens) : null;
            if (argument == null) {
                return null;
            }
            arguments.add(argument);
        }
        if (!tokens.take(")")) {
            return null;
        }
        return new Command.Call(
                function, List.copyOf(arguments), tokens.take("as") ? tokens.name() : function.sqlName());
    }

    private static Command.@Nullable Argument argument(Tokens tokens) {
        Command.Argument argument;
        if (tokens.take("pid")) {
            return PID_COLUMN;
        } else if (tokens.take("null")) {
            argument = new Command.Argument(null, 0);
        } else if (tokens.sees(Token.Kind.PARAMETER)) {
            argument = new Command.Argument(null, CommandParser.parameter(tokens.next()));
        } else if (tokens.sees(Token.Kind.STRING)
                || tokens.sees(Token.Kind.NUMBER)
                || tokens.sees("true")
                || tokens.sees("false")) {
            argument = new Command.Argument(tokens.value(), 0);
        } else {
            return null;
        }
        return !tokens.take("::") || tokens.takeAny("text", "varchar", "bool", "boolean", "int", "int4", "integer")
                ? argument
                : null;
    }
}
