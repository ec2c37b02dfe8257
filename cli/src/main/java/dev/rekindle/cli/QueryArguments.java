package dev.rekindle.cli;

import dev.rekindle.client.RekindleClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A query on the command line. */
final class QueryArguments {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "The source's name.")
    String source = "";

    @Parameters(index = "1", paramLabel = "SQL", description = "One query.")
    String sql = "";

    @Parameters(index = "2..*", paramLabel = "PARAM", description = "The values of $1, $2 and so on.")
    List<String> params = new ArrayList<>();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A session setting, such as role or TimeZone.")
    Map<String, String> settings = new HashMap<>();

    RekindleClient.Request request(boolean strict) {
        return new RekindleClient.Request(source, sql, params, settings, strict);
    }
}
