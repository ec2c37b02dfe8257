package dev.rekindle.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Rekindle refused a request, or could not answer it. */
public final class ProblemException extends IOException {
    private static final long serialVersionUID = 1;

    private final String code;
    private final String sqlState;

    ProblemException(String code, String sqlState, String detail) {
        super(detail);
        this.code = code;
        this.sqlState = sqlState;
    }

    static ProblemException of(JsonNode problem) {
        return new ProblemException(
                problem.path("code").asText(),
                problem.path("sqlstate").asText(),
                problem.path("detail").asText());
    }

    /** A stable name, such as {@code write-refused}. */
    public String code() {
        return code;
    }

    public String sqlState() {
        return sqlState;
    }
}
