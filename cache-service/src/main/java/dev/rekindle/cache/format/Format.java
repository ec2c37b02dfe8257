package dev.rekindle.cache.format;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Result;
import dev.rekindle.engine.Encoding;
import dev.rekindle.engine.RowStream;
import io.vertx.core.buffer.Buffer;
import java.io.OutputStream;
import java.util.List;

/** A form of the body of a REST answer. */
public enum Format implements Encoding<Format.Body> {
    JSON("application/json"),
    CSV("text/csv; charset=utf-8; header=present"),
    /** CSV in which text that a spreadsheet would run as a formula is left as it is. */
    EXACT_CSV("text/csv; charset=utf-8; header=present; formulas=keep"),
    ARROW("application/vnd.apache.arrow.stream");

    private final String contentType;

    Format(String contentType) {
        this.contentType = contentType;
    }

    /**
     * A whole result, ready to send.
     *
     * @param etag depends on the bytes alone, so it holds across nodes and across fills that change nothing
     */
    public record Body(Buffer bytes, String etag, Coding coding) {}

    public static String etagOf(HashCode hash) {
        return '"' + hash.toString().substring(0, 32) + '"';
    }

    public String contentType() {
        return contentType;
    }

    /** As it is sent to a caller who takes this coding. A small body stays plain. */
    public Encoding<Body> in(Coding coding) {
        return coding == Coding.IDENTITY ? this : new Compressed(this, coding);
    }

    /** For a streamed answer. */
    public RowStream.Sink writer(List<Column> columns, OutputStream out) {
        return writer(columns, false, out);
    }

    private RowStream.Sink writer(List<Column> columns, boolean whole, OutputStream out) {
        return switch (this) {
            case JSON -> new JsonWriter(columns, out);
            case CSV, EXACT_CSV -> new CsvWriter(columns, this == CSV, out);
            case ARROW -> new ArrowWriter(columns, whole, out);
        };
    }

    @Override
    public boolean mayBlock() {
        return this == ARROW;
    }

    @Override
    public Body encode(Result result) {
        BufferOutput bytes = new BufferOutput();
        HashingOutputStream hashed = new HashingOutputStream(Hashing.sha256(), bytes);
        RowStream.Sink writer = writer(result.columns(), true, hashed);
        writer.accept(result.rows());
        writer.end();
        return new Body(KeptBytes.of(bytes.take()), etagOf(hashed.hash()), Coding.IDENTITY);
    }

    @Override
    public int weigh(Body body) {
        return body.bytes().length() + 200;
    }
}
