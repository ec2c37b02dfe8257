package dev.rekindle.testkit;

/** What came of a query, in a form in which Rekindle's and PostgreSQL's can be compared. */
public sealed interface Outcome {
    /** Reads a reply of {@code POST /v1/query}. */
    static Outcome of(int status, String body) {
        return switch (status / 100) {
            case 2 -> new Rows(Json.read(body).path("rows").toString());
            case 4 -> new Refusal(Json.read(body).path("sqlstate").asText(body));
            default -> new Failure(status + " " + body);
        };
    }

    /** An array of arrays, without white space. */
    record Rows(String json) implements Outcome {}

    /** The query is at fault. */
    record Refusal(String sqlState) implements Outcome {}

    /** The server, or something that it depends on, is at fault. */
    record Failure(String detail) implements Outcome {}
}
