package dev.rekindle.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.regex.Pattern;
import javax.crypto.spec.SecretKeySpec;

/** The name and the secret that one deployment's services share. The secret itself is never sent or stored here. */
public final class Deployment {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,62}");
    private static final int MIN_SECRET_LENGTH = 16;

    private final String name;
    private final HashFunction derive;

    public Deployment(String name, String secret) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("rekindle.cluster.name may hold up to 63 letters, digits, - and _.");
        }
        if (secret.length() < MIN_SECRET_LENGTH) {
            throw new IllegalArgumentException(
                    "rekindle.cluster.secret must have at least %d characters.".formatted(MIN_SECRET_LENGTH));
        }
        this.name = name;
        this.derive = Hashing.hmacSha256(secret.getBytes(UTF_8));
    }

    public String name() {
        return name;
    }

    /** A stable name for something of this deployment's, which differs from every other deployment's. */
    public String id(String subject) {
        return derive.hashString("id " + name + " " + subject, UTF_8).toString().substring(0, 16);
    }

    public SecretKeySpec key(String algorithm) {
        return new SecretKeySpec(
                derive.hashString("key " + name + " " + algorithm, UTF_8).asBytes(), algorithm);
    }
}
