package dev.rekindle.cache.format;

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
    EXACT_CSV("text/csv; charset=utf-8; header=present; formulas=keep");

    private final String contentType;

    Format(String contentType) {
        this.contentType = contentType;
    }

    /**
     * A whole result, ready to send.
     *
     * @param etag depends on the bytes alone, so it holds across nodes and across fills that change nothing
     */
    public record Body(Buffer bytes, String etag) {}

    public String contentType() {
        return contentType;
    }

    public RowStream.Sink writer(List<Column> columns, OutputStream out) {
        return this == JSON ? new JsonWriter(columns, out) : new CsvWriter(columns, this == CSV, out);
    }

    @Override
    public Body encode(Result result) {
        BufferOutput bytes = new BufferOutput();
        HashingOutputStream hashed = new HashingOutputStream(Hashing.sha256(), bytes);
        RowStream.Sink writer = writer(result.columns(), hashed);
        writer.accept(result.rows());
        writer.end();
        // The copy has no spare capacity.
        return new Body(
                Buffer.buffer(bytes.take().getBytes()),
                '"' + hashed.hash().toString().substring(0, 32) + '"');
    }

    @Override
    public int weigh(Body body) {
        return body.bytes().length() + 200;
    }
}
