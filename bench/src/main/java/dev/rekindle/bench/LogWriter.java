package dev.rekindle.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Writes a week of a database's statements as a log: eight reads of three tables for each two writes. */
final class LogWriter {
    static final String SCHEMA = """
            CREATE TABLE stores (id int, region text);
            CREATE TABLE products (id int, category text);
            CREATE TABLE sales (store int, product int, customer bigint, day date, amount numeric)""";

    private static final int DASHBOARD_QUERIES = 3_000;
    private static final long MONDAY = 1_893_974_400;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneOffset.UTC);
    private static final String WRITE = "INSERT INTO sales VALUES (3, 17, ?, '2030-01-07', 19.90)";
    private static final List<String> READS = List.of(
            "SELECT sum(amount) FROM sales WHERE customer = ?",
            "SELECT day, count(*), sum(amount) FROM sales WHERE customer = ? AND day >= '2029-12-01' GROUP BY day ORDER BY day",
            """
            -- Metabase:: queryType: MBQL
            SELECT t.region, p.category, sum(s.amount) AS revenue
            FROM sales s
            JOIN stores t ON t.id = s.store
            JOIN products p ON p.id = s.product
            WHERE s.customer = ? AND p.category <> 'returns'
            GROUP BY 1, 2
            ORDER BY 3 DESC
            LIMIT 100""");

    private final Format format;
    private final boolean repeats;
    private final SplittableRandom random = new SplittableRandom(1);
    private final StringBuilder out = new StringBuilder();
    private String time = "";
    private long second;

    enum Format {
        STDERR("\n\t"),
        CSVLOG("\n"),
        JSONLOG("\\n"),
        MYSQL_SLOW("\n"),
        CSV("\n"),
        JSON_LINES("\\n");

        private final String lineBreak;

        Format(String lineBreak) {
            this.lineBreak = lineBreak;
        }
    }

    /** With {@code repeats}, three reads in four are of some thousands of queries. Without, no read is like another. */
    LogWriter(Format format, boolean repeats) {
        this.format = format;
        this.repeats = repeats;
    }

    /** Returns how many statements it wrote. */
    long write(OutputStream file, long bytes) throws IOException {
        List<String[]> texts = Stream.concat(READS.stream(), Stream.of(WRITE))
                .map(sql -> sql.replace("\n", format.lineBreak).split("\\?", -1))
                .toList();
        out.append(format == Format.CSV ? "time,user,duration_ms,sql\n" : "");
        long statements = 0;
        for (long written = 0; written < bytes; out.setLength(0)) {
            second = MONDAY + 7 * 86_400 * written / bytes;
            time = TIME.format(Instant.ofEpochSecond(second));
            for (int i = 0; i < 100; i++) {
                double skew = random.nextDouble();
                long value = repeats && i % 5 != 1 ? (long) (DASHBOARD_QUERIES * skew * skew) : 1_000_000 + statements;
                statement(texts.get(i % 5 == 0 ? READS.size() : (int) (value % READS.size())), value);
                statements++;
            }
            byte[] block = out.toString().getBytes(ISO_8859_1);
            file.write(block);
            written += block.length;
        }
        return statements;
    }

    /** In PostgreSQL's logs, every other value is a bind parameter. */
    private void statement(String[] sql, long value) {
        boolean bound = value % 2 == 0 && format.compareTo(Format.JSONLOG) <= 0;
        int process = 1_000 + random.nextInt(50);
        int millis = 1 + random.nextInt(900);
        String text = sql[0] + (bound ? "$1" : Long.toString(value)) + sql[1];
        String message = "duration: " + millis + ".125 ms  " + (bound ? "execute <unnamed>: " : "statement: ") + text;
        String detail = bound ? "parameters: $1 = '" + value + "'" : "";
        out.append(
                switch (format) {
                    case STDERR -> {
                        String prefix = time + ".500 UTC [" + process + "] bi@shop ";
                        yield prefix + "LOG:  " + message + (bound ? "\n" + prefix + "DETAIL:  " + detail : "");
                    }
                    case CSVLOG ->
                        time + ".500 UTC,\"bi\",\"shop\"," + process + ",\"10.0.0.7:51234\",70e3f000." + process
                                + ",12,\"SELECT\",2030-01-07 00:00:00 UTC,3/0,0,LOG,00000,\"" + message + "\","
                                + (bound ? '"' + detail + '"' : "") + ",,,,,,,,\"Metabase\",\"client backend\",,0";
                    case JSONLOG ->
                        "{\"timestamp\":\"" + time + ".500 UTC\",\"user\":\"bi\",\"dbname\":\"shop\",\"pid\":" + process
                                + ",\"remote_host\":\"10.0.0.7\",\"session_id\":\"70e3f000." + process
                                + "\",\"line_num\":12,\"ps\":\"SELECT\",\"session_start\":\"2030-01-07 00:00:00 UTC\",\"vxid\":\"3/0\","
                                + "\"txid\":0,\"error_severity\":\"LOG\",\"message\":\"" + message
                                + (bound ? "\",\"detail\":\"" + detail : "")
                                + "\",\"application_name\":\"Metabase\",\"backend_type\":\"client backend\",\"query_id\":0}";
                    case MYSQL_SLOW ->
                        "# User@Host: bi[bi] @  [10.0.0.7]\n# Thread_id: " + process
                                + "  Schema: shop  QC_hit: No\n# Query_time: 0."
                                + millis + "  Lock_time: 0.000010  Rows_sent: 1  Rows_examined: 100\nSET timestamp="
                                + second
                                + ";\n" + text + ";";
                    case CSV -> time + ",bi," + millis + ",\"" + text + '"';
                    case JSON_LINES ->
                        "{\"time\":\"" + time + "\",\"user\":\"bi\",\"duration_ms\":" + millis + ",\"sql\":\"" + text
                                + "\"}";
                });
        out.append('\n');
    }
}
