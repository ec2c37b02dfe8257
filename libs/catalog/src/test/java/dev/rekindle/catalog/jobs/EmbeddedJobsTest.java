package dev.rekindle.catalog.jobs;

import dev.rekindle.catalog.repository.Database;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedJobsTest extends JobsContract {
    EmbeddedJobsTest(@TempDir Path data) {
        super(Database.embedded(data.resolve("repository")));
    }
}
