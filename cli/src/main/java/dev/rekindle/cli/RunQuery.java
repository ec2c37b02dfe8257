package dev.rekindle.cli;

import dev.rekindle.client.RekindleClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints an answer on standard output, and how it was served on standard error. */
@Command(name = "query", description = "Run a query.")
final class RunQuery implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Parameters(index = "0", paramLabel = "SOURCE", description = "The source's name.")
    String source = "";

    @Parameters(index = "1", paramLabel = "SQL", description = "One query.")
    String sql = "";

    @Parameters(index = "2..*", paramLabel = "PARAM", description = "The values of $1, $2 and so on.")
    List<String> params = new ArrayList<>();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A session setting, such as role or TimeZone.")
    Map<String, String> settings = new HashMap<>();

    @Option(names = "--strict", description = "See every commit that has already finished.")
    boolean strict;

    @Option(names = "--format", description = "csv (the default) or json.")
    RekindleClient.Format format = RekindleClient.Format.CSV;

    @Override
    public Integer call() throws IOException, InterruptedException {
        RekindleClient.Request request = new RekindleClient.Request(source, sql, params, settings, strict);
        try (RekindleClient.Reply reply = connection.client().query(request, format)) {
            reply.body().transferTo(System.out);
            if (format == RekindleClient.Format.JSON) {
                System.out.println();
            }
            System.out.flush();
            System.err.println(reply.cacheStatus());
            reply.explanation().ifPresent(System.err::println);
        }
        return 0;
    }
}
