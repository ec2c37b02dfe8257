package dev.rekindle.cli;

import dev.rekindle.client.RekindleClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints an answer on standard output, and how it was served on standard error. */
@Command(name = "query", description = "Run a query.")
final class RunQuery implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Mixin
    QueryArguments query = new QueryArguments();

    @Option(names = "--strict", description = "See every commit that has already finished.")
    boolean strict;

    @Option(names = "--format", description = "csv (the default), json or arrow.")
    RekindleClient.Format format = RekindleClient.Format.CSV;

    @Override
    public Integer call() throws IOException, InterruptedException {
        print(connection.client().query(query.request(strict), format), format);
        return 0;
    }

    static void print(RekindleClient.Reply reply, RekindleClient.Format format) throws IOException {
        try (reply) {
            reply.body().transferTo(System.out);
            if (format == RekindleClient.Format.JSON) {
                System.out.println();
            }
            System.out.flush();
            System.err.println(reply.cacheStatus());
            reply.explanation().ifPresent(System.err::println);
        }
    }
}
