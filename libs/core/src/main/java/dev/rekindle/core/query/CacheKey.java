package dev.rekindle.core.query;

import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.footprint.CatalogObject;
import dev.rekindle.core.footprint.Footprint;
import java.util.Base64;

/** Identifies everything in a request that can change its answer. It reveals none of it, so it may be logged. */
public record CacheKey(String digest) {
    public static CacheKey of(Query query, String normalSql) {
        FieldDigest digest =
                new FieldDigest().text(query.source()).text(normalSql).texts(query.params());
        digest.texts(query.settings().keySet()).texts(query.settings().values());
        digest.number(query.paramTypes().size());
        query.paramTypes().forEach(digest::number);
        digest.text(query.form().kind().name())
                .text(query.form().binaryColumns().toString());
        if (query.form().snapshot() != null) {
            digest.text(query.form().snapshot());
        }
        Clearance clearance = query.clearance();
        if (clearance != null) {
            digest.text(clearance.context()).number(clearance.ruled() ? 1 : 0);
            for (Footprint.Definition assumed : clearance.assumptions()) {
                CatalogObject object = assumed.object();
                digest.text(object.kind().name())
                        .number(object.oid())
                        .text(object.name())
                        .number(assumed.fingerprint());
            }
        }
        return of(digest);
    }

    /** The key of the same request, on a source of this identity. */
    public CacheKey on(String identity) {
        return of(new FieldDigest().text(identity).text(digest));
    }

    private static CacheKey of(FieldDigest digest) {
        return new CacheKey(Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(digest.hash().asBytes()));
    }

    @Override
    public String toString() {
        return digest;
    }
}
