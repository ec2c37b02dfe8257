package dev.rekindle.cli;

import dev.rekindle.client.FlowClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs load plans. */
@Command(
        name = "plan",
        description = "Run, retry and cancel load plans.",
        subcommands = {Plans.Run.class, Plans.Retry.class, JobRuns.Cancel.class})
final class Plans {
    @Command(
            name = "run",
            sortOptions = false,
            description = "Load a plan's flows in order. Exits with 1 if any fails.")
    static final class Run implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Parameters(paramLabel = "PLAN", description = "The plan's name.")
        String plan = "";

        @Option(names = "--dry-run", description = "List the loads and what each waits for, and make none.")
        boolean dryRun;

        @Mixin
        Flows.Waiting waiting = new Flows.Waiting();

        @Override
        public Integer call() throws IOException, InterruptedException {
            FlowClient flows = connection.client().flows();
            if (!dryRun) {
                return waiting.follow(flows, flows.runPlan(plan));
            }
            for (FlowClient.Step step : flows.dryRun(plan)) {
                Line.print(
                        step.flow(),
                        step.mode(),
                        step.into(),
                        step.after().isEmpty() ? null : "after " + String.join(", ", step.after()),
                        step.summary() == null ? null : "from the summary " + step.summary());
            }
            return 0;
        }
    }

    @Command(name = "retry", sortOptions = false, description = "Make only those loads of a run that did not succeed.")
    static final class Retry implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Parameters(paramLabel = "RUN", description = "The id of a run that failed or was cancelled.")
        long id;

        @Mixin
        Flows.Waiting waiting = new Flows.Waiting();

        @Override
        public Integer call() throws IOException, InterruptedException {
            FlowClient flows = connection.client().flows();
            return waiting.follow(flows, flows.retry(id));
        }
    }
}
