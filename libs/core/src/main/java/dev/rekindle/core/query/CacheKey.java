package dev.rekindle.core.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Identifies everything in a request that can change its answer. It reveals none of it, so it may be logged. */
public record CacheKey(String digest) {
    /** Every field goes in with its length, so no two different requests give the same bytes. */
    public static CacheKey of(Query query, String normalSql) {
        Hasher hasher = Hashing.sha256().newHasher();
        put(hasher, query.source());
        put(hasher, normalSql);
        hasher.putInt(query.params().size());
        query.params().forEach(param -> put(hasher, param));
        query.settings().forEach((name, value) -> {
            put(hasher, name);
            put(hasher, value);
        });
        return new CacheKey(Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(hasher.hash().asBytes()));
    }

    private static void put(Hasher hasher, @Nullable String field) {
        if (field == null) {
            hasher.putInt(-1);
        } else {
            byte[] bytes = field.getBytes(UTF_8);
            hasher.putInt(bytes.length).putBytes(bytes);
        }
    }

    @Override
    public String toString() {
        return digest;
    }
}
