package dev.rekindle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.rekindle.testkit.Unchecked;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** A bank's clients as XML files of 100 rows and about 6 kB, in archives. The clients' ids are in no order. */
final class ClientFiles {
    static final String DATASET = """
            kind: Dataset
            name: clients
            tables:
              holdings:
                columns: {client_id: bigint, isin: text, name: text, quantity: integer, value: "decimal(14,2)"}
                key: [client_id, isin]
              daily:
                columns: {client_id: bigint, day: date, value: "decimal(14,2)"}
                key: [client_id, day]
              monthly:
                columns: {client_id: bigint, month: date, value: "decimal(14,2)", change: "decimal(7,4)"}
                key: [client_id, month]
              regions:
                columns: {client_id: bigint, region: text, value: "decimal(14,2)"}
                key: [client_id, region]
            """;
    static final String MAPPING = """
            tables:
              holdings:
                rows: /client/holdings/holding
                columns: {client_id: /client/@id}
              daily:
                rows: /client/daily/day
                columns: {client_id: /client/@id, day: "@on"}
              monthly:
                rows: /client/monthly/month
                columns: {client_id: /client/@id, month: "@of"}
              regions:
                rows: /client/regions/region
                columns: {client_id: /client/@id, region: "@name"}
            """;
    static final Map<String, Integer> ROWS_PER_FILE = Map.of("holdings", 25, "daily", 60, "monthly", 12, "regions", 3);

    private static final int FILES_PER_ARCHIVE = 10_000;
    private static final int SECURITIES = 5_000;
    private static final List<String> REGIONS = List.of("Europe", "Americas", "Asia");
    private static final List<String> DAYS = days(60, LocalDate.of(2030, 1, 1)::plusDays);
    private static final List<String> MONTHS = days(12, LocalDate.of(2029, 3, 1)::plusMonths);

    /** By table, the sum of {@code value} in cents. */
    final Map<String, LongAdder> cents = Maps.toMap(ROWS_PER_FILE.keySet(), table -> new LongAdder());

    final LongAdder bytes = new LongAdder();

    ClientFiles(Path folder, int files) {
        IntStream.range(0, files / FILES_PER_ARCHIVE)
                .parallel()
                .forEach(archive ->
                        Unchecked.run(() -> write(folder.resolve("clients-%03d.tar.gz".formatted(archive)), archive)));
    }

    private static List<String> days(int count, LongFunction<LocalDate> day) {
        return LongStream.range(0, count).mapToObj(day).map(LocalDate::toString).toList();
    }

    private void write(Path path, int archive) throws IOException {
        SplittableRandom random = new SplittableRandom(archive);
        StringBuilder xml = new StringBuilder();
        OutputStream packed = new GZIPOutputStream(Files.newOutputStream(path), 64 << 10) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        };
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new BufferedOutputStream(packed, 256 << 10))) {
            for (int file = 0; file < FILES_PER_ARCHIVE; file++) {
                // Multiplying modulo a prime gives each a different id.
                long id = 10_000_000 + (archive * (long) FILES_PER_ARCHIVE + file + 1) * 2_654_435 % 9_999_991;
                xml.setLength(0);
                client(xml, id, random);
                byte[] content = xml.toString().getBytes(UTF_8);
                TarArchiveEntry entry = new TarArchiveEntry("client-" + id + ".xml");
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
                bytes.add(content.length);
            }
        }
    }

    private void client(StringBuilder xml, long id, SplittableRandom random) {
        xml.append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<client id=\"")
                .append(id)
                .append("\">\n<holdings>\n");
        int security = random.nextInt(SECURITIES);
        for (int row = 0; row < 25; row++) {
            security = (security + 1 + random.nextInt(SECURITIES / 25 - 1)) % SECURITIES;
            xml.append("<holding isin=\"NO").append(1_000_000_000 + security * 7_919);
            xml.append("\" quantity=\"").append(random.nextInt(1, 5_000));
            xml.append("\"><name>Global Fund ").append(security).append("</name><value>");
            money(xml, "holdings", random.nextInt(100, 10_000_000)).append("</value></holding>\n");
        }
        xml.append("</holdings>\n<daily>\n");
        int worth = random.nextInt(10_000_000, 90_000_000);
        for (String day : DAYS) {
            worth += random.nextInt(-100_000, 100_000);
            money(xml.append("<day on=\"").append(day).append("\" value=\""), "daily", worth)
                    .append("\"/>\n");
        }
        xml.append("</daily>\n<monthly>\n");
        for (String month : MONTHS) {
            money(
                    xml.append("<month of=\"").append(month).append("\" value=\""),
                    "monthly",
                    worth + random.nextInt(1_000_000));
            xml.append(random.nextBoolean() ? "\" change=\"-0.0" : "\" change=\"0.0")
                    .append(random.nextInt(100, 1_000))
                    .append("\"/>\n");
        }
        xml.append("</monthly>\n<regions>\n");
        for (String region : REGIONS) {
            money(xml.append("<region name=\"").append(region).append("\" value=\""), "regions", random.nextInt(worth))
                    .append("\"/>\n");
        }
        xml.append("</regions>\n</client>\n");
    }

    private StringBuilder money(StringBuilder xml, String table, int amount) {
        requireNonNull(cents.get(table)).add(amount);
        return xml.append(amount / 100).append('.').append(amount / 10 % 10).append(amount % 10);
    }
}
