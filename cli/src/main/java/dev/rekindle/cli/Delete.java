package dev.rekindle.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Deletes one definition. */
@Command(name = "delete", description = "Delete a definition.")
final class Delete implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Parameters(index = "0", paramLabel = "KIND", description = "Such as User, Grant or Query.")
    String kind = "";

    @Parameters(index = "1", paramLabel = "NAME")
    String name = "";

    @Option(names = "--draft", description = "Delete its draft, and leave what is in force.")
    boolean draft;

    @Override
    public Integer call() throws IOException, InterruptedException {
        connection.client().catalog().delete(kind, name, draft);
        System.out.printf("%s/%s %sdeleted%n", kind, name, draft ? "draft " : "");
        return 0;
    }
}
