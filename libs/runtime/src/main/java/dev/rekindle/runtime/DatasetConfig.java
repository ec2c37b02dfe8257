package dev.rekindle.runtime;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The settings of datasets and of pushes to them, as {@code docs/configuration.md} describes them. */
public interface DatasetConfig {
    /** A directory, or {@code s3://bucket/prefix}. */
    Optional<String> store();

    S3 s3();

    Optional<Path> workDirectory();

    @WithDefault("10G")
    MemorySize localCopies();

    @WithDefault("384M")
    MemorySize memory();

    @WithDefault("384M")
    MemorySize queryMemory();

    @WithDefault("1T")
    MemorySize quota();

    Push push();

    interface S3 {
        Optional<String> region();

        Optional<URI> endpoint();

        Optional<String> accessKey();

        Optional<String> secretKey();
    }

    interface Push {
        @WithDefault("2G")
        MemorySize maxFileSize();

        @WithDefault("100G")
        MemorySize maxPerUser();

        @WithDefault("100")
        int maxUploadsPerUser();

        @WithDefault("24h")
        Duration expiry();
    }
}
