package dev.rekindle.flows.sink;

/** SQL for the rows without a key that a table lacks. If it has two copies of a row and three are read, it lacks one. */
final class Surplus {
    /** The column of {@code both} that is 1 for a row that was read, and 0 for one of the table's. */
    static final String FRESH = "rekindle_fresh";

    private Surplus() {}

    /** {@code identity} lists the expressions that are equal, or both NULL, for copies. */
    static String of(String columns, String identity, String both) {
        return """
                select %1$s from (
                  select %1$s, %4$s, row_number() over (partition by %2$s, %4$s order by %4$s) as rekindle_copy,
                    sum(1 - %4$s) over (partition by %2$s) as rekindle_had
                  from (%3$s) rekindle_both) rekindle_counted
                where %4$s = 1 and rekindle_copy > rekindle_had""".formatted(columns, identity, both, FRESH);
    }
}
