package dev.rekindle.catalog.history;

import dev.rekindle.catalog.repository.Database;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedHistoryTest extends HistoryContract {
    EmbeddedHistoryTest(@TempDir Path data) {
        super(Database.embedded(data.resolve("repository")));
    }
}
