package dev.rekindle.datasets.push;

import dev.rekindle.catalog.ByteSize;
import dev.rekindle.catalog.kinds.Dataset;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;

/**
 * The limits on pushing, in bytes. Each refusal names its setting.
 *
 * @param perUser as they were sent, in all of a user's open uploads
 * @param perDataset as they are stored, for a dataset that has no quota of its own
 */
public record Quotas(long perFile, long perUser, int uploadsPerUser, long perDataset) {
    private static final int MAX_CHUNKS = 10_000;

    public void requireFile(long bytes) {
        require(
                bytes <= perFile,
                "A chunk may have %s, by rekindle.datasets.push.max-file-size. Send it in parts.",
                perFile);
    }

    public void requireUser(long bytes) {
        require(
                bytes <= perUser,
                "Your open uploads may hold %s, by rekindle.datasets.push.max-per-user. Publish or delete some.",
                perUser);
    }

    void requireUploads(long count) {
        if (count > uploadsPerUser) {
            throw exceeded(
                    "You may have %d open uploads, by rekindle.datasets.push.max-uploads-per-user. Publish or delete some."
                            .formatted(uploadsPerUser));
        }
    }

    void requireChunks(long count) {
        if (count > MAX_CHUNKS) {
            throw exceeded("An upload may have %d chunks. Send larger ones.".formatted(MAX_CHUNKS));
        }
    }

    public void requireDataset(Dataset dataset, long bytes) {
        requireDataset(dataset, perDataset, bytes);
    }

    public static void requireDataset(Dataset dataset, long perDataset, long bytes) {
        ByteSize own = dataset.quota();
        long limit = own == null ? perDataset : own.bytes();
        require(
                bytes <= limit,
                "The dataset may take %s, by "
                        + (own == null ? "rekindle.datasets.quota." : "the quota in its definition."),
                limit);
    }

    private static void require(boolean holds, String message, long limit) {
        if (!holds) {
            throw exceeded(message.replace("%s", new ByteSize(limit).toString()));
        }
    }

    private static RekindleException exceeded(String message) {
        return new RekindleException(ErrorCode.QUOTA_EXCEEDED, message);
    }
}
