package dev.rekindle.cli;

import dev.rekindle.client.RekindleClient;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Exits with 1 if any source, or part of one, is not being cached. */
@Command(name = "doctor", description = "Say whether each source is being cached, and if not, how to fix that.")
final class Doctor implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<RekindleClient.SourceStatus> sources = connection.client().sources();
        if (sources.isEmpty()) {
            System.out.println("There is no source yet. Define one with rekindle apply, or give serve a --source.");
        }
        for (RekindleClient.SourceStatus source : sources) {
            System.out.println(source.name() + ": " + state(source));
            problems(source).forEach(problem -> System.out.println("  " + problem));
            source.warnings().forEach(warning -> System.out.println("  " + warning));
            RekindleClient.Shadow shadow = source.shadow();
            if (shadow != null && shadow.reads() > 0) {
                System.out.printf(
                        "  Of %d shadow reads on this node, %d would have been right hits and saved %.1f s, and %d wrong ones.%n",
                        shadow.reads(), shadow.agreed(), shadow.savedSeconds(), shadow.mismatched());
            }
            if (source.excludedShapes() > 0) {
                System.out.printf(
                        "  Shapes left uncached after a wrong result: %d. See rekindle get exclusions.%n",
                        source.excludedShapes());
            }
            if (!source.oldRowsWanted().isEmpty()) {
                System.out.println(
                        "  These would keep more results cached, at the cost of more WAL for updates and deletes:");
            }
            for (RekindleClient.OldRowsWanted table : source.oldRowsWanted()) {
                System.out.printf("    %s -- dropped for want of the old row: %d%n", table.fix(), table.drops());
            }
        }
        return sources.stream()
                        .allMatch(source -> source.cached() && problems(source).isEmpty())
                ? 0
                : 1;
    }

    private static String state(RekindleClient.SourceStatus source) {
        RekindleClient.Tracking tracking = source.tracking();
        if (!source.cached()) {
            return "not cached. " + source.problem();
        }
        if (tracking == null || tracking.maxAgeMs() == null || tracking.refreshEveryMs() == null) {
            return "cached, and fresh to within %d ms.".formatted(source.lagMs());
        }
        return "cached by %s. Results are refreshed every %d s, and served up to %d s old.%s"
                .formatted(
                        tracking.kind(),
                        tracking.refreshEveryMs() / 1_000,
                        tracking.maxAgeMs() / 1_000,
                        tracking.quiet() ? " It is in its quiet hours, so nothing is refreshed or probed now." : "");
    }

    private static List<String> problems(RekindleClient.SourceStatus source) {
        return source.tracking() == null ? List.of() : source.tracking().problems();
    }
}
