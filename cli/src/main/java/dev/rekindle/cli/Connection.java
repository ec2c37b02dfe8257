package dev.rekindle.cli;

import dev.rekindle.client.RekindleClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Which Rekindle to call. The token is never an option, since other users can see a command line. */
final class Connection {
    static final String DEFAULT_DATA = "${env:REKINDLE_DATA:-rekindle-data}";

    @Option(
            names = "--url",
            defaultValue = "${env:REKINDLE_URL:-http://127.0.0.1:8080}",
            description = "Where Rekindle is. Default: REKINDLE_URL, or http://127.0.0.1:8080.")
    URI url = URI.create("");

    @Option(
            names = "--data",
            paramLabel = "DIR",
            defaultValue = DEFAULT_DATA,
            description = "Where to find the generated token, unless REKINDLE_ADMIN_TOKEN is set.")
    Path data = Path.of("");

    RekindleClient client() throws IOException {
        String token = System.getenv("REKINDLE_ADMIN_TOKEN");
        if (token != null && !token.isEmpty()) {
            return new RekindleClient(url, token);
        }
        Path file = data.resolve("admin-token");
        if (!Files.isReadable(file)) {
            throw new IOException(
                    "There is no token: set REKINDLE_ADMIN_TOKEN, or point --data at the server's directory.");
        }
        return new RekindleClient(url, Files.readString(file).strip());
    }
}
