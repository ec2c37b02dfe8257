package dev.rekindle.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A cryptographic hash of fields. Each goes in with its length, so no two different sequences give the same bytes. */
public final class FieldDigest {
    private final Hasher hasher = Hashing.sha256().newHasher();

    public FieldDigest text(@Nullable String field) {
        if (field == null) {
            hasher.putInt(-1);
        } else {
            byte[] bytes = field.getBytes(UTF_8);
            hasher.putInt(bytes.length).putBytes(bytes);
        }
        return this;
    }

    public FieldDigest texts(Collection<? extends @Nullable String> fields) {
        hasher.putInt(fields.size());
        fields.forEach(this::text);
        return this;
    }

    public FieldDigest number(long field) {
        hasher.putLong(field);
        return this;
    }

    public HashCode hash() {
        return hasher.hash();
    }
}
