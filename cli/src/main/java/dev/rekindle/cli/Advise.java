package dev.rekindle.cli;

import dev.rekindle.client.HistoryClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Says what caching has saved, or what it would. */
@Command(
        name = "advise",
        sortOptions = false,
        description = {
            "Say how much source time has been saved, what is not cached and why, and which tables drop the most results.",
            "With --log and --login, estimate that from a log, with no running Rekindle."
        })
final class Advise implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Parameters(arity = "0..1", paramLabel = "SOURCE", description = "Default: all.")
    @Nullable
    String source;

    @Option(names = "--top", paramLabel = "N", description = "How many queries and tables to list. Default: 10.")
    int top = 10;

    @Option(names = "--log", paramLabel = "FILE", arity = "1..*", description = "The database's logs, oldest first.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--login",
            paramLabel = "URL",
            description =
                    "A login that may read the tables, as postgresql://user@host/db. The password may be in PGPASSWORD or MYSQL_PWD.")
    @Nullable
    String login;

    @Mixin
    LogOptions logs = new LogOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (top < 1 || top > 1_000) {
            throw new IllegalArgumentException("--top must be from 1 to 1000.");
        }
        if (files.isEmpty() != (login == null) || (login != null && source != null)) {
            throw new IllegalArgumentException(
                    "Give both --log and --login for an estimate, or at most a source's name.");
        }
        if (login != null) {
            LogAdvice.print(login, files, logs, top);
            return 0;
        }
        Listing asked = new Listing(top).where("source", source);
        connection.client().history().advice(asked.filters, asked.limit).forEach(Advise::print);
        return 0;
    }

    static void printUncached(double seconds, long reads, String reason, String explanation, String sql) {
        Line.print("  %s in %d reads, %s: %s".formatted(Line.seconds(seconds), reads, reason, explanation));
        Line.print("    " + Line.brief(sql));
    }

    private static void print(HistoryClient.Advice advice) {
        long spared = advice.hits() + advice.stale() + advice.shared();
        Line.print("%s: %d reads, of which %d (%s) did not reach the source"
                .formatted(advice.source(), advice.reads(), spared, Line.percent(spared, advice.reads())));
        Line.print("Source time saved: %s. Spent on reads: %s"
                .formatted(Line.seconds(advice.savedSeconds()), Line.seconds(advice.sourceSeconds())));
        advice.bypassed().forEach((reason, reads) -> Line.print("Ran uncached, %s: %d".formatted(reason, reads)));
        if (!advice.uncached().isEmpty()) {
            Line.print("The costliest queries that are not cached:");
        }
        advice.uncached()
                .forEach(query -> printUncached(
                        query.sourceSeconds(), query.reads(), query.reason(), query.explanation(), query.sql()));
        if (!advice.tables().isEmpty()) {
            Line.print("Results dropped, by the table that changed:");
        }
        advice.tables().forEach(table -> Line.print("  %d %s".formatted(table.drops(), table.table())));
    }
}
