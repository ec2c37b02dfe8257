package dev.rekindle.cli;

import dev.rekindle.client.Identity;
import java.io.IOException;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows what a token stands for. */
@Command(name = "whoami", description = "Say whose token this is, with their groups and attributes.")
final class WhoAmI implements Callable<Integer> {
    @Mixin
    Connection connection = new Connection();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Identity me = connection.client().me();
        System.out.println(me.name() + (me.administrator() ? " (administrator)" : ""));
        if (!me.groups().isEmpty()) {
            System.out.println("groups: " + String.join(", ", me.groups()));
        }
        new TreeMap<>(me.attributes())
                .forEach((name, values) -> System.out.printf("attribute %s: %s%n", name, String.join(", ", values)));
        return 0;
    }
}
