package dev.rekindle.cli;

import dev.rekindle.client.Explanation;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints how a query is cached. */
@Command(name = "explain", description = "Say whether a query is cached, what it depends on, and what last dropped it.")
final class Explain implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Mixin
    QueryArguments query = new QueryArguments();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Explanation explanation = connection.client().explain(query.request(false));
        System.out.println((explanation.reason() == null ? "" : "Not cached (" + explanation.reason() + "). ")
                + explanation.explanation());
        if (explanation.footprint() != null) {
            print(explanation.footprint());
        }
        if (explanation.lastDrop() != null) {
            print(explanation.lastDrop());
        }
        return 0;
    }

    private static void print(Explanation.Footprint footprint) {
        for (Explanation.Read read : footprint.reads()) {
            String columns = read.columns() == null ? "all" : String.join(", ", read.columns());
            System.out.printf(
                    "%s%n  columns: %s%n  rows:    %s%n",
                    read.table(), columns.isEmpty() ? "none" : columns, read.rows());
        }
        if (footprint.expiresAt() != null) {
            System.out.printf("It reads the clock, so a result expires at %s.%n", footprint.expiresAt());
        }
    }

    private static void print(Explanation.Drop drop) {
        String table = drop.table() == null ? "" : " on " + drop.table();
        String transaction = drop.transaction() == null
                ? ""
                : ", in transaction %d at %s".formatted(drop.transaction(), drop.position());
        System.out.printf("Last dropped at %s: %s%s%s.%n", drop.at(), drop.kind(), table, transaction);
        if (drop.wantedOldRow()) {
            System.out.println("The old row might have kept it. Run rekindle doctor for the fix.");
        }
    }
}
