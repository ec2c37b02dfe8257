package dev.rekindle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.client.Watch;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints a query's result as one line of JSON, and another whenever it changes. */
@Command(name = "watch", description = "Print a query's result whenever it changes.")
final class WatchQuery implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Mixin
    QueryArguments query = new QueryArguments();

    @Option(names = "--count", paramLabel = "N", description = "Stop after this many results.")
    long count = Long.MAX_VALUE;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Watch watch = connection.client().watch(query.request(false), null)) {
            for (long printed = 0; printed < count && !System.out.checkError(); printed++) {
                System.out.writeBytes((watch.next().result() + "\n").getBytes(UTF_8));
            }
        }
        System.out.flush();
        return 0;
    }
}
