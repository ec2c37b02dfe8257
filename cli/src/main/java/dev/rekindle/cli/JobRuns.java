package dev.rekindle.cli;

import dev.rekindle.client.CatalogClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists, cancels and repeats the runs of background jobs. */
@Command(
        name = "job",
        description = "List, cancel and repeat the runs of background jobs.",
        subcommands = {JobRuns.ListAll.class, JobRuns.Cancel.class, JobRuns.Repeat.class})
final class JobRuns {
    @Command(name = "list", sortOptions = false, description = "List runs, newest first.")
    static final class ListAll implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Option(names = "--job", paramLabel = "NAME", description = "Such as directory-sync.")
        @Nullable
        String job;

        @Option(names = "--subject", paramLabel = "NAME", description = "What it works on, such as a provider.")
        @Nullable
        String subject;

        @Option(names = "--state", paramLabel = "STATE", description = "Such as running or failed.")
        @Nullable
        String state;

        @Option(names = "--limit", paramLabel = "N", description = "How many runs at most. Default: 100.")
        int limit = 100;

        @Override
        public Integer call() throws IOException, InterruptedException {
            Listing asked = new Listing(limit)
                    .where("job", job)
                    .where("subject", subject)
                    .where("state", state);
            connection.client().catalog().runs(asked.filters, asked.limit).forEach(JobRuns::print);
            return 0;
        }
    }

    @Command(name = "cancel", description = "Stop a run, or keep it from starting.")
    static final class Cancel implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Parameters(paramLabel = "RUN", description = "The run's id.")
        long id;

        @Override
        public Integer call() throws IOException, InterruptedException {
            print(connection.client().catalog().cancelRun(id));
            return 0;
        }
    }

    @Command(name = "repeat", description = "Ask for another run of the same job on the same subject.")
    static final class Repeat implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Parameters(paramLabel = "RUN", description = "The id of an earlier run.")
        long id;

        @Override
        public Integer call() throws IOException, InterruptedException {
            print(connection.client().catalog().repeatRun(id));
            return 0;
        }
    }

    static void print(CatalogClient.Run run) {
        Line.print(
                run.id(),
                run.created(),
                run.job(),
                run.subject(),
                run.state(),
                run.attempts(),
                run.total() == 0 ? null : run.done() + "/" + run.total(),
                run.outcome());
    }
}
