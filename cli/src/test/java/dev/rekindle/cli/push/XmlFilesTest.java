package dev.rekindle.cli.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.client.PushClient;
import dev.rekindle.client.RekindleClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlFilesTest {
    private static final Map<String, String> ENTRIES =
            new TreeMap<>(Map.of("../a.xml", "<a/>", "b/B.XML", "<b/>", "b/._B.XML", "clutter", "notes.txt", "other"));

    @TempDir
    Path directory;

    @Test
    void foldersAndArchivesGiveTheirXmlInOrder() throws Exception {
        Files.write(directory.resolve("1.zip"), zip(ENTRIES));
        Files.write(directory.resolve("2.tar"), tar(ENTRIES));
        Files.write(directory.resolve("3.tar.gz"), gzip(tar(ENTRIES)));
        Files.write(Files.createDirectory(directory.resolve("4")).resolve("c.xml.gz"), gzip("<c/>".getBytes(UTF_8)));
        Files.writeString(directory.resolve(".hidden.xml"), "<d/>");

        assertThat(read(directory))
                .isEqualTo(
                        "1.zip/../a.xml<a/>1.zip/b/B.XML<b/>2.tar/../a.xml<a/>2.tar/b/B.XML<b/>3.tar.gz/../a.xml<a/>"
                                + "3.tar.gz/b/B.XML<b/>4/c.xml.gz<c/> Files of other kinds left out: 3, such as 1.zip/notes.txt.");
    }

    @Test
    void anArchiveThatIsCutShortOrDamagedIsRefused() throws Exception {
        byte[] tar = tar(ENTRIES);
        byte[] packed = gzip(tar);
        byte[] zip = zip(ENTRIES);
        assertRefused("a.tar", Arrays.copyOf(tar, 1_024), "cut short");
        assertRefused("a.tar", Arrays.copyOf(tar, 514), "cut short");
        assertRefused("a.tgz", Arrays.copyOf(packed, packed.length - 4), "cut short");
        assertRefused("a.zip", Arrays.copyOf(zip, zip.length - 30), "cut short");
        zip[30 + "../a.xml".length() + 1] ^= 4;
        assertRefused("a.zip", zip, "damaged");
    }

    @Test
    void bombsAndNestedArchivesAreRefused() throws Exception {
        Map<String, String> bomb = Map.of("padding.txt", " ".repeat(40 << 20));
        assertRefused("a.zip", zip(bomb), "archive bomb");
        assertRefused("a.tar.gz", gzip(tar(bomb)), "archive bomb");
        assertRefused("a.zip", zip(Map.of("inner.zip", "")), "an archive inside an archive");
    }

    @Test
    void noFileIsReadTwice() throws IOException {
        Path file = Files.writeString(directory.resolve("a.xml"), "<a/>");
        assertThatThrownBy(() -> new Inputs(List.of(directory, file)))
                .hasMessageContaining("so is a folder that holds it");
        Files.createSymbolicLink(directory.resolve("loop"), directory);
        assertThatThrownBy(() -> new Inputs(List.of(directory))).hasMessageContaining("a second time");
    }

    private void assertRefused(String name, byte[] content, String why) throws IOException {
        Path file = Files.write(directory.resolve(name), content);
        assertThatThrownBy(() -> read(file)).hasMessageContaining(name + ": ").hasMessageContaining(why);
    }

    /** The sender is given no chunk, and keeps its upload, so it calls no server. */
    private String read(Path path) throws IOException, InterruptedException {
        PushClient unused = new RekindleClient(URI.create("http://127.0.0.1"), "").push();
        StringBuilder found = new StringBuilder();
        try (Sender sender = new Sender(unused, new PushClient.Upload("", Map.of(), 0, null), false, true, 1)) {
            XmlFiles files = new XmlFiles(
                    (name, xml) -> found.append(name).append(new String(xml.readAllBytes(), UTF_8)), sender, 200);
            new Inputs(List.of(path)).forEach(files::read);
            return (found + sender.leftOut()).replace(directory + "/", "");
        }
    }

    private static byte[] zip(Map<String, String> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] tar(Map<String, String> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                TarArchiveEntry header = new TarArchiveEntry(entry.getKey());
                header.setSize(entry.getValue().length());
                tar.putArchiveEntry(header);
                tar.write(entry.getValue().getBytes(UTF_8));
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
