package dev.rekindle.datasets.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.Duck;
import dev.rekindle.datasets.Rig;
import dev.rekindle.datasets.Table;
import dev.rekindle.testkit.Unchecked;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each file is read exactly, or is refused with its cause. The cases are in {@code rows.cases}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RowsTest {
    private static final TableShape SALES =
            Rig.shape(List.of("id"), "id:bigint", "note:text", "amount:decimal(9,2)", "day:date");
    private static final long MAX_SIZE = 1 << 20;

    private final Rig rig;

    RowsTest(@TempDir Path directory) {
        rig = new Rig(directory);
    }

    @AfterAll
    void close() {
        rig.close();
    }

    static Stream<String> cases() throws IOException {
        try (InputStream in = RowsTest.class.getResourceAsStream("/rows.cases")) {
            return Stream.of(new String(in.readAllBytes(), UTF_8).split("(?m)^== "))
                    .skip(1);
        }
    }

    static Stream<String> values() throws IOException {
        try (InputStream in = RowsTest.class.getResourceAsStream("/values.cases")) {
            return new String(in.readAllBytes(), UTF_8).lines().filter(line -> !line.startsWith("#"));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void files(String text) {
        String[] parts = text.split("\n", 2);
        String[] sides = parts[1].split("(?m)^--\n");
        String content =
                sides[0].replace("<BOM>", "\ufeff").replace("<CR>", "\r").replace("<TAB>", "\t");

        String outcome = load(
                SALES, parts[0], content.getBytes(parts[0].contains("UTF-16") ? Charset.forName("UTF-16") : UTF_8));

        assertThat(outcome).as(parts[0]).isEqualTo(sides[1].strip());
    }

    @ParameterizedTest
    @MethodSource("values")
    void values(String line) {
        List<String> parts = Splitter.on(" | ").trimResults().splitToList(line);
        String csv = "v\n\"" + parts.get(1).replace("\"", "\"\"") + "\"\n";

        String outcome = load(Rig.shape(List.of(), "v:" + parts.get(0)), "zone", csv.getBytes(UTF_8));

        if (parts.get(2).startsWith("!")) {
            assertThat(outcome)
                    .as(line)
                    .contains("f:2: v: ")
                    .contains(parts.get(2).substring(1));
        } else {
            assertThat(outcome).as(line).isEqualTo(parts.get(2));
        }
    }

    @Test
    void anotherEncodingMustBeStated() {
        byte[] latin = "id;note;amount;day\n1;Zoë;1;\n".getBytes(Charset.forName("windows-1252"));
        assertThat(load(SALES, "", latin)).contains("It is not text in UTF-8", "windows-1252");
        assertThat(load(SALES, "windows-1252", latin)).isEqualTo("1|Zoë|1.00|null");
    }

    @Test
    void aFileThatUnpacksPastTheLimitIsRefused() throws IOException {
        assertThat(load(SALES, "gzip", gzip("id,note,amount,day\n1,a,1,\n"))).isEqualTo("1|a|1.00|null");
        assertThat(load(SALES, "gzip", gzip("id,note,amount,day\n" + "\n".repeat(2 << 20))))
                .contains("push.max-file-size");
        assertThat(load(SALES, "gzip", "id\n".getBytes(UTF_8))).contains("not in gzip's format");
        assertThat(load(
                        Rig.shape(List.of(), "v:text"),
                        "parquet",
                        parquet("SELECT repeat('x', 9000) v FROM range(2000)")))
                .contains("push.max-file-size");
        assertThat(load(SALES, "json", ("[{\"note\": " + "[".repeat(5_000)).getBytes(UTF_8)))
                .contains("nesting depth");
    }

    @Test
    void parquetIsCheckedAsTextIs() {
        String good = "SELECT 1::tinyint AS \"ID\", 'é' AS note, 1.5::double AS amount, timestamp '2030-01-31' AS day";
        assertThat(load(SALES, "parquet", parquet(good))).isEqualTo("1|é|1.50|2030-01-31");
        assertThat(load(SALES, "parquet", parquet(good + " UNION ALL SELECT 2, '', 0.1 + 0.2::double, NULL")))
                .contains("f:2: amount: \"0.30000000000000004\" has more than 2 decimals");
        assertThat(load(SALES, "parquet", Arrays.copyOf(parquet(good), 90))).contains("not a Parquet file");

        TableShape others = Rig.shape(List.of(), "b:bytea", "j:json", "t:timestamptz", "n:timestamp");
        String row =
                "SELECT '\\xAB'::blob b, [1, 2] j, timestamptz '2030-01-01 00:00:00.5+02' t, '2030-01-01 00:00:00.%s'::timestamp_ns n";
        assertThat(load(others, "parquet", parquet(row.formatted("000001"))))
                .isEqualTo("\\xAB|[1,2]|2029-12-31 22:00:00.5+00|2030-01-01 00:00:00.000001");
        assertThat(load(others, "parquet", parquet(row.formatted("000000001")))).contains("finer than a microsecond");
    }

    @Test
    void arrowIsReadAsAStreamOrAFileAndNeverTrusted() throws IOException {
        TableShape shape = Rig.shape(List.of(), "id:bigint", "word:text", "amount:decimal(9,2)", "at:timestamptz");
        String rows = "1|north|1.50|2030-01-01 00:00:00.000001+00\n2|null|null|null";
        for (ArrowSamples.Form form : ArrowSamples.Form.values()) {
            assertThat(load(shape, "arrow", ArrowSamples.twoRows(form, 1_000)))
                    .as("%s", form)
                    .isEqualTo(rows);
        }
        assertThat(load(shape, "arrow", ArrowSamples.twoRows(ArrowSamples.Form.STREAM, 1)))
                .contains("f:1: at: ", "finer than a microsecond");

        byte[] whole = ArrowSamples.twoRows(ArrowSamples.Form.STREAM, 1_000);
        assertThat(load(shape, "arrow", Arrays.copyOf(whole, whole.length - 20)))
                .contains("damaged or cut short");
        assertThat(load(shape, "arrow", "id,word\n1,north\n".getBytes(UTF_8))).contains("not an Arrow stream");
    }

    /** The rows, with any that were skipped, or the refusal. */
    private String load(TableShape shape, String options, byte[] content) {
        Path file = Unchecked.get(() -> Files.write(rig.datasets.disk().newPath(), content));
        Findings findings = new Findings(options.contains("skip"));
        try {
            Table table = new FileLoader(rig.datasets, "any", "draft", MAX_SIZE)
                    .load(file, reading(options), shape, findings, new Cancellation());
            return Stream.concat(
                            Rig.ask(rig.datasets, table, "FROM t").stream(),
                            findings.listed().stream().map(BadRow::toString))
                    .collect(Collectors.joining("\n"));
        } catch (RekindleException e) {
            return e.getMessage();
        }
    }

    private static Reading reading(String title) {
        Set<String> words = Set.copyOf(Splitter.onPattern("[ :,]").splitToList(title));
        return new Reading(
                Stream.of(Reading.Format.values())
                        .filter(format -> words.contains(Labels.of(format)))
                        .findFirst()
                        .orElse(Reading.Format.CSV),
                "f",
                words.contains("gzip"),
                words.contains("windows-1252") ? Charset.forName("windows-1252") : null,
                null,
                words.contains("decimal=comma") ? Reading.DecimalMark.COMMA : null,
                words.contains("dates=mdy") ? Reading.DateOrder.MDY : null,
                words.contains("zone") ? ZoneId.of("Europe/Oslo") : null,
                words.contains("null=NA") ? "NA" : null,
                words.contains("allow-missing"),
                words.contains("ignore-extra"),
                words.contains("origins"));
    }

    private byte[] parquet(String select) {
        Path file = rig.datasets.disk().newPath();
        try (Duck duck = rig.datasets.connect(new Cancellation())) {
            duck.execute("COPY (%s) TO %s (FORMAT parquet)".formatted(select, Duck.literal(file)));
        }
        return Unchecked.get(() -> Files.readAllBytes(file));
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
