package dev.rekindle.runtime;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A generated secret, in a file that only its owner can read. */
final class SecretFile {
    private static final Logger LOG = LoggerFactory.getLogger(SecretFile.class);
    private static final int BYTES = 24;
    private static final SecureRandom RANDOM = new SecureRandom();

    private SecretFile() {}

    static String readOrCreate(Path file) {
        try {
            if (Files.notExists(file)) {
                byte[] secret = new byte[BYTES];
                RANDOM.nextBytes(secret);
                Path directory = Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
                // A temporary file is private from the start, and the move means that nobody reads half a secret.
                Path draft = Files.createTempFile(directory, "secret", null);
                Files.move(Files.writeString(draft, HexFormat.of().formatHex(secret) + "\n"), file);
                LOG.info("Generated {}.", file);
            }
            String secret = Files.readString(file).strip();
            Preconditions.checkState(!secret.isEmpty(), "%s is empty. Delete it to have a new secret made.", file);
            return secret;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot keep a secret in " + file, e);
        }
    }
}
