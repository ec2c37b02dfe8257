package dev.rekindle.cli;

import dev.rekindle.client.Authorities;
import dev.rekindle.client.RekindleClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
            description = "Where to find the generated token, unless REKINDLE_TOKEN or REKINDLE_ADMIN_TOKEN is set.")
    Path data = Path.of("");

    @Option(
            names = "--ca-cert",
            paramLabel = "FILE",
            defaultValue = "${env:REKINDLE_CA_CERT}",
            description = "The authority to trust for https, in PEM. Default: REKINDLE_CA_CERT, or the JVM's.")
    @Nullable
    Path caCert;

    RekindleClient client() throws IOException {
        return new RekindleClient(url, token(), caCert == null ? null : Authorities.trusting(caCert));
    }

    private String token() throws IOException {
        for (String variable : List.of("REKINDLE_TOKEN", "REKINDLE_ADMIN_TOKEN")) {
            String token = System.getenv(variable);
            if (token != null && !token.isEmpty()) {
                return token;
            }
        }
        Path file = data.resolve("admin-token");
        if (!Files.isReadable(file)) {
            throw new IOException(
                    "There is no token: set REKINDLE_TOKEN or REKINDLE_ADMIN_TOKEN, or point --data at the server's directory.");
        }
        return Files.readString(file).strip();
    }
}
