package dev.rekindle.bench;

import dev.rekindle.testkit.Fleet;
import dev.rekindle.testkit.chaos.Chaos;
import dev.rekindle.testkit.chaos.Findings;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Every answer of a fleet under faults, beside those of a node that has no watermark check. */
final class ChaosBenchmark implements Benchmark {
    @Override
    public List<Figure> run(boolean quick) throws IOException {
        long seed = Long.parseLong(System.getenv().getOrDefault("CHAOS_SEED", "1"));
        Consumer<String> log = System.err::println;
        try (Fleet fleet = Fleet.start(3, 2, 2, "-Drekindle.auditing.enabled=true", "-Drekindle.auditing.interval=1s");
                Chaos chaos = new Chaos(fleet, seed, log)) {
            int faults = quick ? chaos.kindsOfFault() : 100;
            long reads = quick ? 200_000 : 5_000_000;
            Chaos.Report report = chaos.run(faults, reads);
            Findings found = report.findings();
            found.examples().forEach(log);
            double audits = fleet.endpoints().stream()
                    .mapToDouble(node -> node.metric("rekindle_audit_comparisons_total"))
                    .sum();
            long alarms = fleet.members().stream()
                    .filter(member -> member.program().log().text().contains("See Exclusion/"))
                    .count();
            Findings control = chaos.runWithoutWatermarkCheck();
            Samples recoveries = new Samples();
            report.recoveries().forEach(time -> recoveries.add(time.toMillis() / 1e3));
            return List.of(
                    count("faults", report.faults()).atLeast(faults),
                    count("writes", report.writes()),
                    count("changes of rights", report.revocations()),
                    count("reads", found.reads()).atLeast((double) reads),
                    count("  under a fault or before hits were back", report.readsUnderFaults())
                            .atLeast(reads / 5.0),
                    Figure.of("  hits", 100.0 * found.hits() / found.reads(), "%")
                            .atLeast(50),
                    Figure.of("audits, since each node's last start", audits, "")
                            .atLeast(1),
                    count("nodes whose auditor reported a mismatch", alarms).atMost(0),
                    count("replies of 503", found.unavailable()),
                    count("other failures", found.count(Findings.Offence.INTERNAL_ERROR))
                            .atMost(0),
                    count("answers beyond the bound", found.count(Findings.Offence.BEYOND_THE_BOUND))
                            .atMost(0),
                    count("answers with forbidden rows", found.count(Findings.Offence.FORBIDDEN_ROWS))
                            .atMost(0),
                    count("answers older than they said", found.count(Findings.Offence.OLDER_THAN_STATED))
                            .atMost(0),
                    Figure.of("until hits resume, median", recoveries.percentile(50), "s"),
                    Figure.of("until hits resume, worst", recoveries.percentile(100), "s")
                            .atMost(10),
                    count("baseline without the watermark check: reads", control.reads()),
                    count("  beyond the bound", control.count(Findings.Offence.BEYOND_THE_BOUND))
                            .atLeast(1),
                    count("  with forbidden rows", control.count(Findings.Offence.FORBIDDEN_ROWS))
                            .atLeast(1));
        }
    }

    private static Figure count(String name, long count) {
        return Figure.of(name, (double) count, "");
    }
}
