package dev.rekindle.cache.format;

import com.google.common.hash.Hashing;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Result;
import dev.rekindle.engine.Encoding;
import io.vertx.core.buffer.Buffer;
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

    public RowWriter writer(List<Column> columns) {
        return this == JSON ? new JsonWriter(columns) : new CsvWriter(columns, this == CSV);
    }

    @Override
    public Body encode(Result result) {
        RowWriter writer = writer(result.columns());
        byte[] rows = writer.rows(result.rows());
        byte[] end = writer.end();
        String digest =
                Hashing.sha256().newHasher().putBytes(rows).putBytes(end).hash().toString();
        return new Body(
                Buffer.buffer(rows.length + end.length).appendBytes(rows).appendBytes(end),
                '"' + digest.substring(0, 32) + '"');
    }

    @Override
    public int weigh(Body body) {
        return body.bytes().length() + 200;
    }
}
