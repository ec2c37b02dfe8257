package dev.rekindle.flows.sink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.catalog.ByteSize;
import dev.rekindle.core.query.Rows;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
    @Test
    void itStopsBeforeTheDiskIsFull(@TempDir Path directory) {
        Rows large = Rows.of(List.of("x".repeat(16 << 20)));
        try (Spool spool = new Spool(directory, ByteSize.parse("1G"), Long.MAX_VALUE)) {
            assertThatThrownBy(() -> spool.add(large)).hasMessageContainingAll("work-directory", "free");
        }
    }
}
