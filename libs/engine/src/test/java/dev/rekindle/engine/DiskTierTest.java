package dev.rekindle.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.query.Result;
import dev.rekindle.core.query.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTierTest {
    private static final String SECRET = "a customer's name";
    private static final Result RESULT = new Result(List.of(), new Rows(SECRET.getBytes(UTF_8)), 1_000);

    private final FillToken one = FillToken.next();
    private final FillToken other = FillToken.next();

    @TempDir
    Path directory;

    @Test
    void aResultComesBackFromAFileThatOthersCannotRead() throws IOException {
        try (DiskTier disk = new DiskTier(directory, 1 << 20)) {
            disk.put(one, RESULT);
            assertThat(disk.result(one).join().map(Result::toStored)).contains(RESULT.toStored());
            Path file = files().get(0);
            assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(SECRET);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
        }
        assertThat(files()).isEmpty();
    }

    @Test
    void aSwappedOrDamagedFileIsAMiss() throws IOException {
        try (DiskTier disk = new DiskTier(directory, 1 << 20)) {
            List.of(one, other).forEach(token -> disk.put(token, RESULT));
            disk.result(other).join();
            List<Path> files = files();
            Files.write(files.get(1), Files.readAllBytes(files.get(0)));
            Files.write(files.get(0), new byte[3]);
            assertThat(disk.result(one).join()).isEmpty();
            assertThat(disk.result(other).join()).isEmpty();
            assertThat(files()).isEmpty();
        }
    }

    @Test
    void itKeepsToItsLimitAndForgetsEvenWhatIsYetToBeWritten() throws IOException {
        try (DiskTier disk = new DiskTier(directory, 10 * 4_096)) {
            IntStream.range(0, 100).forEach(n -> disk.put(FillToken.next(), RESULT));
            disk.forgetAll(token -> false);
            assertThat(files()).hasSize(10);
            disk.put(one, RESULT);
            disk.forgetAll(token -> true);
            assertThat(files()).isEmpty();
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(path -> path.toString().endsWith(".result")).toList();
        }
    }
}
