package dev.rekindle.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Tells Rekindle what another tool has written. */
@Command(
        name = "notify",
        description = "Drop the results that read what a tool has built.",
        subcommands = Notify.Dbt.class)
final class Notify {
    @Command(name = "dbt", description = "Read what the last dbt command built, or failed to build.")
    static final class Dbt implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Parameters(
                arity = "0..1",
                paramLabel = "TARGET",
                description = "The folder with run_results.json and manifest.json. By default, target.")
        Path target = Path.of("target");

        @Option(names = "--source", description = "By default, every source that you may announce for.")
        @Nullable
        String source;

        @Option(names = "--dry-run", description = "List the relations, and send nothing.")
        boolean dryRun;

        @Override
        public Integer call() throws IOException, InterruptedException {
            DbtRun run = DbtRun.read(target);
            boolean anything = run.doubt() != null;
            if (!dryRun && (anything || !run.relations().isEmpty())) {
                connection.client().announce(source, anything ? List.of() : run.relations());
            }
            if (anything) {
                System.out.println("Any table may have been written: " + run.doubt());
            } else if (run.relations().isEmpty()) {
                System.out.printf(
                        "The last dbt command, %s, built nothing. Each command overwrites the results of the one"
                                + " before.%n",
                        run.command());
            } else {
                run.relations().forEach(System.out::println);
            }
            return 0;
        }
    }
}
