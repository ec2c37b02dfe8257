package dev.rekindle.cli;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.client.Identity;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes, lists and revokes API tokens. */
@Command(
        name = "token",
        description = "Make, list and revoke API tokens.",
        subcommands = {Tokens.Create.class, Tokens.ListAll.class, Tokens.Revoke.class})
final class Tokens {
    /** Standard output gets the token alone, for a script to capture. */
    @Command(name = "create", description = "Make a token for a stored user. It is shown only this once.")
    static final class Create implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Parameters(paramLabel = "USER", description = "The user's name.")
        String user = "";

        @Option(names = "--expires-in", paramLabel = "DURATION", description = "Such as 12h. Default: 90d.")
        @Nullable
        String expiresIn;

        @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
        @Nullable
        String description;

        @Override
        public Integer call() throws IOException, InterruptedException {
            Identity.NewToken token = connection.client().createToken(user, expiresIn, description);
            System.err.printf("Token %s expires at %s.%n", token.name(), token.expiresAt());
            System.out.println(token.token());
            return 0;
        }
    }

    @Command(name = "list", description = "List your tokens, or as an administrator, everyone's.")
    static final class ListAll implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Override
        public Integer call() throws IOException, InterruptedException {
            for (Identity.Token token : connection.client().tokens()) {
                System.out.println(String.join(
                        "\t",
                        token.name(),
                        token.user(),
                        token.expiresAt(),
                        requireNonNullElse(token.description(), "")));
            }
            return 0;
        }
    }

    @Command(name = "revoke", description = "End a token, on every node and open connection.")
    static final class Revoke implements Callable<Integer> {
        @Mixin
        Connection connection = new Connection();

        @Parameters(paramLabel = "NAME", description = "The token's name, which follows rkt_ in its text.")
        String name = "";

        @Override
        public Integer call() throws IOException, InterruptedException {
            connection.client().revokeToken(name);
            return 0;
        }
    }
}
