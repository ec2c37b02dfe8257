package dev.rekindle.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rekindle.client.RekindleClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints a dashboard's tiles as JSON, and fails if any of them did. */
@Command(name = "dashboard", description = "Fetch or warm a dashboard.")
final class FetchDashboard implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Mixin
    InvocationArguments invocation = new InvocationArguments();

    @Option(names = "--warm", description = "Fill the cache, and print no rows.")
    boolean warm;

    @Override
    public Integer call() throws IOException, InterruptedException {
        RekindleClient client = connection.client();
        JsonNode answer = warm ? client.warm(invocation.invocation()) : client.dashboard(invocation.invocation());
        System.out.println(answer);
        return answer.path("tiles").valueStream().anyMatch(tile -> tile.has("error")) ? 1 : 0;
    }
}
