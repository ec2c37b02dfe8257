package dev.rekindle.cli;

import dev.rekindle.client.CatalogClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints the audit log. */
@Command(name = "audit", sortOptions = false, description = "Print changes, refusals and audited reads, newest first.")
final class Audit implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Option(names = "--type", paramLabel = "TYPE", description = "change, refusal or read.")
    @Nullable
    String type;

    @Option(names = "--principal", paramLabel = "NAME", description = "Who logged in, or whom they acted as.")
    @Nullable
    String principal;

    @Option(names = "--action", paramLabel = "ACTION", description = "Such as deleted, access-denied or hit.")
    @Nullable
    String action;

    @Option(names = "--target", paramLabel = "KIND/NAME", description = "Such as Source/shop.")
    @Nullable
    String target;

    @Option(names = "--since", paramLabel = "TIME", description = "Such as 2030-01-31T12:00:00Z.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME")
    @Nullable
    String until;

    @Option(names = "--limit", paramLabel = "N", description = "How many records at most. Default: 100.")
    int limit = 100;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Listing asked = new Listing(limit)
                .where("type", type)
                .where("principal", principal)
                .where("action", action)
                .where("target", target)
                .where("since", since)
                .where("until", until);
        for (CatalogClient.AuditRecord record : connection.client().catalog().audit(asked.filters, asked.limit)) {
            Line.print(
                    record.time(),
                    record.type(),
                    record.principal(),
                    record.assumed(),
                    record.action(),
                    record.target(),
                    record.count(),
                    record.detail());
        }
        return 0;
    }
}
