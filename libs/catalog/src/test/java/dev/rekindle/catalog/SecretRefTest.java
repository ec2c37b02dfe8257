package dev.rekindle.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretRefTest {
    @TempDir
    Path directory = Path.of("");

    @Test
    void aFileIsReadEachTimeWithoutItsLastLineBreak() throws IOException {
        Path file = directory.resolve("secret");
        SecretRef secret = new SecretRef("file:" + file);

        Files.writeString(file, " first \r\n");
        assertThat(secret.read()).isEqualTo(" first ");
        Files.writeString(file, "second");
        assertThat(secret.read()).isEqualTo("second");
    }

    @Test
    void whatCannotBeReadIsNamedWithTheCause() throws IOException {
        Path empty = Files.writeString(directory.resolve("empty"), "\n");
        Path huge = Files.writeString(directory.resolve("huge"), "x".repeat(70_000));

        assertThatThrownBy(new SecretRef("file:" + empty)::read).hasMessageContainingAll(empty.toString(), "is empty");
        assertThatThrownBy(new SecretRef("file:" + huge)::read).hasMessageContaining("64 KiB");
        assertThatThrownBy(new SecretRef("file:" + directory)::read).hasMessageContaining("no such file");
        assertThatThrownBy(new SecretRef("env:SECRET_REF_TEST_UNSET")::read).hasMessageContaining("not set");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", "file:hunter2", "env:hunter2!", "vault:hunter2"})
    void anythingElseIsRefusedWithoutBeingQuoted(String text) {
        assertThatThrownBy(() -> new SecretRef(text))
                .hasMessageContaining("env:NAME")
                .hasMessageNotContaining("hunter2");
    }
}
