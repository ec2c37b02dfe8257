package dev.rekindle.cli;

import dev.rekindle.client.CatalogClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Asks for a source's known queries to be warmed, and follows the run. */
@Command(name = "warm", description = "Warm a source's known queries, each as one who has asked it.")
final class Warm implements Callable<Integer> {
    private static final long POLL_MILLIS = 250;

    @Mixin
    Connection connection = new Connection();

    @Parameters(paramLabel = "SOURCE", description = "The source's name.")
    String source = "";

    @Option(names = "--no-wait", description = "Print the run and return. \"rekindle job\" lists and cancels it.")
    boolean detached;

    @Override
    public Integer call() throws IOException, InterruptedException {
        CatalogClient client = connection.client().catalog();
        CatalogClient.Run run = client.warm(source);
        JobRuns.print(run);
        while (!detached && run.ended() == null) {
            Thread.sleep(POLL_MILLIS);
            CatalogClient.Run next = client.run(run.id());
            if (!next.equals(run)) {
                JobRuns.print(next);
            }
            run = next;
        }
        return detached || run.state().equals("succeeded") ? 0 : 1;
    }
}
