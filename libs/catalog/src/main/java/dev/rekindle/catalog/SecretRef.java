package dev.rekindle.catalog;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Where each node finds a secret: {@code env:NAME} or {@code file:/path}. Documents spell it as that string. The
 * reference may be shown and logged.
 */
public record SecretRef(String reference) {
    private static final Pattern FORM = Pattern.compile("env:[A-Za-z_][A-Za-z0-9_]*|file:/[^\\p{Cntrl}]+");
    private static final String ENVIRONMENT = "env:";
    private static final String FILE = "file:";
    private static final int MAX_BYTES = 1 << 16;

    /** @throws IllegalArgumentException which does not quote the text, since that may be the secret itself */
    public SecretRef {
        if (!FORM.matcher(reference).matches()) {
            throw new IllegalArgumentException("a secret is given by reference, as env:NAME or file:/path");
        }
    }

    /**
     * The secret as it is now, without a file's last line break. It may block.
     *
     * @throws RekindleException if it is missing, empty or unreadable
     */
    public String read() {
        String secret = reference.startsWith(FILE) ? file() : System.getenv(reference.substring(ENVIRONMENT.length()));
        if (secret == null || secret.isEmpty()) {
            throw unreadable(secret == null ? "the variable is not set" : "it is empty");
        }
        return secret;
    }

    private String file() {
        Path path = Path.of(reference.substring(FILE.length()));
        // Opening a pipe would wait for a writer.
        if (!Files.isRegularFile(path)) {
            throw unreadable("there is no such file");
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw unreadable("it is longer than 64 KiB");
            }
            return new String(bytes, StandardCharsets.UTF_8).replaceFirst("\\r?\\n\\z", "");
        } catch (IOException e) {
            throw unreadable("reading it failed with " + e.getClass().getSimpleName());
        }
    }

    private RekindleException unreadable(String why) {
        return new RekindleException(
                ErrorCode.SOURCE_UNAVAILABLE, "the secret " + reference + " cannot be read: " + why);
    }

    @Override
    public String toString() {
        return reference;
    }
}
