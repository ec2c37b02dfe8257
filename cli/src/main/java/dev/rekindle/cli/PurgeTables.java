package dev.rekindle.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Exits with 1 if the purge did not finish. */
@Command(name = "purge", description = "Remove tables' data from every cache and topic.")
final class PurgeTables implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Parameters(index = "0", paramLabel = "SOURCE", description = "The source's name.")
    String source = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "TABLE", description = "With or without their schema.")
    List<String> tables = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        connection.client().purge(source, tables);
        return 0;
    }
}
