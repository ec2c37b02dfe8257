package dev.rekindle.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rekindle.client.CatalogClient;
import dev.rekindle.client.FlowClient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Previews and runs flows, and lists their loads. */
@Command(
        name = "flow",
        description = "Preview and run flows, and list their loads.",
        subcommands = {Flows.Preview.class, Flows.Run.class, Flows.History.class})
final class Flows {
    /** Which load is meant. */
    static final class Choice {
        @Parameters(paramLabel = "FLOW", description = "The flow's name.")
        String flow = "";

        @Option(names = "--trigger", paramLabel = "NAME", description = "Load as this trigger does.")
        @Nullable
        String trigger;
    }

    @Command(
            name = "preview",
            sortOptions = false,
            description = "Show the rows and duplicate keys of a first load. Exits with 1 if there are such keys.")
    static final class Preview implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Mixin
        Choice choice = new Choice();

        @Option(names = "--limit", paramLabel = "N", description = "How many rows to show. Default: 20.")
        int limit = 20;

        @Override
        public Integer call() throws IOException, InterruptedException {
            JsonNode preview = connection.client().flows().preview(choice.flow, choice.trigger, limit);
            Line.print(preview.path("columns")
                    .valueStream()
                    .map(column -> column.path("name").asText())
                    .toArray());
            preview.path("rows")
                    .forEach(row -> Line.print(row.valueStream()
                            .map(cell -> cell.isNull() ? null : cell.isTextual() ? cell.asText() : cell)
                            .toArray()));
            Line.print("%d rows in all, with the parameters %s"
                    .formatted(preview.path("totalRows").asLong(), preview.path("parameters")));
            JsonNode duplicates = preview.path("duplicateKeys");
            duplicates.forEach(found -> Line.print(
                    "%d rows have the key %s".formatted(found.path("rows").asLong(), found.path("key"))));
            return duplicates.isEmpty() ? 0 : 1;
        }
    }

    @Command(name = "run", sortOptions = false, description = "Load a flow. Exits with 1 if that fails.")
    static final class Run implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Mixin
        Choice choice = new Choice();

        @Mixin
        Waiting waiting = new Waiting();

        @Override
        public Integer call() throws IOException, InterruptedException {
            FlowClient flows = connection.client().flows();
            return waiting.follow(flows, flows.run(choice.flow, choice.trigger));
        }
    }

    @Command(name = "history", sortOptions = false, description = "List loads, newest first.")
    static final class History implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Parameters(paramLabel = "FLOW", arity = "0..1", description = "By default, every flow.")
        @Nullable
        String flow;

        @Option(names = "--run", paramLabel = "RUN", description = "Only those of this run.")
        @Nullable
        String run;

        @Option(names = "--limit", paramLabel = "N", description = "How many loads at most. Default: 100.")
        int limit = 100;

        @Override
        public Integer call() throws IOException, InterruptedException {
            Listing asked = new Listing(limit).where("flow", flow).where("run", run);
            connection.client().flows().loads(asked.filters, asked.limit).forEach(Flows::print);
            return 0;
        }
    }

    /** Whether to stay for a run's end. */
    static final class Waiting {
        @Option(names = "--no-wait", description = "Return once the run has been asked for.")
        boolean noWait;

        int follow(FlowClient flows, CatalogClient.Run asked) throws IOException, InterruptedException {
            JobRuns.print(asked);
            if (noWait) {
                return 0;
            }
            CatalogClient.Run run = flows.await(asked);
            List<FlowClient.Load> loads = flows.loads(Map.of("run", Long.toString(run.id())), Integer.MAX_VALUE);
            for (int i = loads.size() - 1; i >= 0; i--) {
                print(loads.get(i));
            }
            JobRuns.print(run);
            return run.state().equals("succeeded") ? 0 : 1;
        }
    }

    private static void print(FlowClient.Load load) {
        Line.print(load.run(), load.started(), load.flow(), load.trigger(), load.state(), load.outcome());
    }
}
