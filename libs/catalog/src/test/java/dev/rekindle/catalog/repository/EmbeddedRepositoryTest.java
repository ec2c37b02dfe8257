package dev.rekindle.catalog.repository;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedRepositoryTest extends RepositoryContract {
    @TempDir
    Path data;

    @Override
    Link connect() {
        Database database = Database.embedded(data.resolve("repository"));
        return new Link(database, database::close, () -> {});
    }
}
