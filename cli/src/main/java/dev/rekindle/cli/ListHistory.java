package dev.rekindle.cli;

import dev.rekindle.client.HistoryClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints the query history. */
@Command(
        name = "history",
        sortOptions = false,
        subcommands = ImportHistory.class,
        description = "Print what has been asked: your own reads, or for an administrator, everyone's.")
final class ListHistory implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Option(names = "--source", paramLabel = "NAME")
    @Nullable
    String source;

    @Option(names = "--user", paramLabel = "NAME", description = "Who logged in, or whom they acted as.")
    @Nullable
    String user;

    @Option(names = "--order", paramLabel = "ORDER", description = "recent, reads or cost. Default: recent.")
    @Nullable
    String order;

    @Option(names = "--limit", paramLabel = "N", description = "How many queries at most. Default: 100.")
    int limit = 100;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Listing asked =
                new Listing(limit).where("source", source).where("user", user).where("order", order);
        for (HistoryClient.Entry entry : connection.client().history().list(asked.filters, asked.limit)) {
            HistoryClient.Saved saved = entry.callers().get(0).saved();
            Line.print(
                    entry.lastRead(),
                    entry.source(),
                    entry.reads(),
                    entry.hits(),
                    entry.costMs(),
                    entry.reason(),
                    entry.callers().stream()
                            .map(HistoryClient.Caller::user)
                            .distinct()
                            .collect(Collectors.joining(",")),
                    entry.sql() == null && saved != null ? saved.name() : entry.sql(),
                    entry.params() == null && saved != null ? saved.params() : entry.params());
        }
        return 0;
    }
}
