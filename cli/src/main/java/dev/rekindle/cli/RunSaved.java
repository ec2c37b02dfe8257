package dev.rekindle.cli;

import dev.rekindle.client.RekindleClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a saved query, and prints its answer as {@link RunQuery} does. */
@Command(name = "run", description = "Run a saved query.")
final class RunSaved implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Mixin
    InvocationArguments invocation = new InvocationArguments();

    @Option(names = "--format", description = "csv (the default), json or arrow.")
    RekindleClient.Format format = RekindleClient.Format.CSV;

    @Override
    public Integer call() throws IOException, InterruptedException {
        RunQuery.print(connection.client().run(invocation.invocation(), format), format);
        return 0;
    }
}
