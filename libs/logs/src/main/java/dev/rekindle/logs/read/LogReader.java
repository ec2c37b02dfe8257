package dev.rekindle.logs.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of any {@link LogFormat}, gzipped or not, in memory that does not depend on its size.
 *
 * @param encoding unless the file begins with a byte order mark
 * @param zone of the log's times, in place of any abbreviation that they have
 * @param prefix the server's {@code log_line_prefix}, where the usual signs do not show the user or the database
 */
public record LogReader(
        Charset encoding, @Nullable ZoneId zone, @Nullable String prefix) {
    public static final LogReader USUAL = new LogReader(UTF_8, null, null);

    /** Of a statement, no more is held than this. */
    static final int MAX_TEXT = 1 << 20;

    private static final int HEAD = 64 * 1024;

    /** It also fails if the content cannot be understood, with a message for the user. */
    public LogFormat read(InputStream file, Execution.Sink sink) throws IOException {
        return Pipe.run(piped -> parse(file, piped), sink);
    }

    private LogFormat parse(InputStream file, Execution.Sink sink) throws IOException {
        try (InputStream text = new BufferedInputStream(inUtf8(unzipped(file)), HEAD)) {
            String head = new String(peek(text, HEAD), ISO_8859_1);
            if (head.chars().limit(1_000).filter(c -> c < '\t').count() > 3) {
                throw new IOException("It is not text. Give a log, a CSV or a JSON Lines file, which may be gzipped.");
            }
            LogFormat format = LogFormat.of(head);
            Times times = new Times(zone);
            switch (format) {
                case POSTGRES_STDERR -> new StderrLog(new LinePrefix(prefix), times, sink).read(new Lines(text));
                case POSTGRES_CSV -> CsvLog.read(text, times, sink);
                case POSTGRES_JSON -> JsonLog.read(new Lines(text), times, sink);
                case MYSQL_SLOW -> new SlowLog(times, sink).read(new Lines(text));
                case JSON_LINES -> PlainJson.read(new Lines(text), times, sink);
                case CSV -> PlainCsv.read(text, head, times, sink);
            }
            return format;
        } catch (EOFException | ZipException damaged) {
            throw new IOException("Its gzip data is damaged or ends early.", damaged);
        }
    }

    private static InputStream unzipped(InputStream file) throws IOException {
        InputStream in = new BufferedInputStream(file, HEAD);
        boolean zipped = Arrays.equals(peek(in, 2), new byte[] {0x1f, (byte) 0x8b});
        return zipped ? new GZIPInputStream(in, HEAD) : in;
    }

    private InputStream inUtf8(InputStream bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : encoding;
        return charset.equals(UTF_8)
                ? in
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(in, charset))
                        .setCharset(UTF_8)
                        .get();
    }

    private static byte[] peek(InputStream in, int length) throws IOException {
        in.mark(length);
        byte[] bytes = in.readNBytes(length);
        in.reset();
        return bytes;
    }
}
