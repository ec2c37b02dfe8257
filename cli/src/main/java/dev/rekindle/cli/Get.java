package dev.rekindle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.client.CatalogClient;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints definitions, in UTF-8 whatever the locale, so that they can be applied again. */
@Command(name = "get", description = "Print one definition, or all of a kind.")
final class Get implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Parameters(index = "0", paramLabel = "KIND", description = "Such as User, Grant or Query.")
    String kind = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "NAME")
    @Nullable
    String name;

    @Option(names = "--draft", description = "Drafts, with their faults, instead of what is in force.")
    boolean draft;

    @Option(names = "--json", description = "Print JSON, one definition on each line, instead of YAML.")
    boolean json;

    @Override
    public Integer call() throws IOException, InterruptedException {
        CatalogClient catalog = connection.client().catalog();
        String text = json
                ? (name == null ? catalog.list(kind, draft) : List.of(catalog.get(kind, name, draft)))
                        .stream().map(document -> document + "\n").collect(Collectors.joining())
                : catalog.yaml(kind, name, draft);
        System.out.writeBytes(text.getBytes(UTF_8));
        System.out.flush();
        return 0;
    }
}
