package dev.rekindle.cache.postgres.command;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import dev.rekindle.cache.postgres.rows.Oids;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that would act on a pooled connection if the source ran them, and so are answered here. */
public enum SessionFunction {
    SET_CONFIG(Oids.TEXT, Oids.TEXT, Oids.TEXT, Oids.BOOL),
    PG_BACKEND_PID(Oids.INT4),
    PG_CANCEL_BACKEND(Oids.BOOL, Oids.INT4),
    PG_TERMINATE_BACKEND(Oids.BOOL, Oids.INT4);

    private final int resultType;
    private final ImmutableList<Integer> argumentTypes;

    SessionFunction(int resultType, Integer... argumentTypes) {
        this.resultType = resultType;
        this.argumentTypes = ImmutableList.copyOf(argumentTypes);
    }

    static @Nullable SessionFunction named(@Nullable String name) {
        return switch (Strings.nullToEmpty(name)) {
            case "set_config" -> SET_CONFIG;
            case "pg_backend_pid" -> PG_BACKEND_PID;
            case "pg_cancel_backend" -> PG_CANCEL_BACKEND;
            case "pg_terminate_backend" -> PG_TERMINATE_BACKEND;
            default -> null;
        };
    }

    public int resultType() {
        return resultType;
    }

    public List<Integer> argumentTypes() {
        return argumentTypes;
    }

    String sqlName() {
        return Ascii.toLowerCase(name());
    }
}
