package dev.rekindle.cache.postgres;

import com.google.common.collect.Lists;
import dev.rekindle.cache.postgres.command.Command;
import dev.rekindle.core.query.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement from a Parse message. */
final class Prepared {
    private final Command command;
    private final List<Integer> declaredTypes;
    private final int parameters;
    private final int size;
    private @Nullable List<Integer> parameterTypes;
    private @Nullable List<Column> columns;

    /** {@code size} is that of its message. */
    Prepared(Command command, List<Integer> types, int size) {
        int declared = types.size();
        while (declared > 0 && types.get(declared - 1) == 0) {
            declared--;
        }
        this.command = command;
        this.declaredTypes = List.copyOf(types.subList(0, declared));
        this.parameters = Math.max(types.size(), command.parameters());
        this.size = size;
    }

    Command command() {
        return command;
    }

    /** Without those at the end that are left to the source, so that the key is the one that REST has. */
    List<Integer> declaredTypes() {
        return declaredTypes;
    }

    int parameters() {
        return parameters;
    }

    /** Zero if it is not declared, and the statement has not been described. */
    int typeOf(int parameter) {
        List<Integer> known = parameterTypes == null ? declaredTypes : parameterTypes;
        return parameter < known.size() ? known.get(parameter) : 0;
    }

    @Nullable
    List<Column> columns() {
        return columns;
    }

    void describedAs(List<Integer> types) {
        parameterTypes = types;
    }

    /** Clients decode rows by the first description that they were given, so another one is an error. */
    @SuppressWarnings("ReferenceEquality") // Only a short cut, which each hit on one result takes.
    void returns(List<Column> found) {
        List<Column> before = columns;
        if (before != null && before != found && !outline(before).equals(outline(found))) {
            throw Errors.resultTypeChanged();
        }
        columns = found;
    }

    /** Roughly how many bytes it takes. */
    long weight() {
        return 1_000 + 3L * size + 20L * parameters;
    }

    private static List<List<Object>> outline(List<Column> columns) {
        return Lists.transform(
                columns,
                column ->
                        List.of(column.name(), column.typeOid(), column.layout().modifier()));
    }
}
