package dev.rekindle.testkit;

/** What came of a query, in a form in which Rekindle's and PostgreSQL's can be compared. */
public sealed interface Outcome {
    /** An array of arrays, without white space. */
    record Rows(String json) implements Outcome {}

    /** The query is at fault. */
    record Refusal(String sqlState) implements Outcome {}

    /** The server, or something that it depends on, is at fault. */
    record Failure(String detail) implements Outcome {}
}
