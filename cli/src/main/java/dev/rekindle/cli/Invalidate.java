package dev.rekindle.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Drops results by hand. */
@Command(name = "invalidate", description = "Drop the results that read some tables, a source's, or all.")
final class Invalidate implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Parameters(index = "0", arity = "0..1", paramLabel = "SOURCE", description = "The source's name.")
    @Nullable
    String source;

    @Parameters(index = "1..*", paramLabel = "TABLE", description = "Tables or views, with or without their schema.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--all", description = "Every result of every source.")
    boolean all;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (all == (source != null)) {
            throw new IllegalArgumentException("Give either a source or --all.");
        }
        connection.client().invalidate(source, tables);
        return 0;
    }
}
