package dev.rekindle.cache.format;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.rekindle.core.Labels;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** A content coding of HTTP. Of two that a caller likes equally, the earlier is used. */
public enum Coding {
    ZSTD,
    GZIP,
    IDENTITY;

    /** A smaller body fits in one packet anyway. */
    private static final int WORTH_COMPRESSING = 1024;

    private static final int ZSTD_LEVEL = 3;
    private static final int GZIP_BUFFER = 8 * 1024;

    public String label() {
        return Labels.of(this);
    }

    /** Its {@code flush} gives out all that has been written. */
    OutputStream wrap(OutputStream out) throws IOException {
        return switch (this) {
            case ZSTD -> new ZstdOutputStreamNoFinalizer(out, ZSTD_LEVEL);
            case GZIP -> new GZIPOutputStream(out, GZIP_BUFFER, true);
            case IDENTITY -> out;
        };
    }

    Format.Body compress(Format.Body plain) {
        if (plain.bytes().length() < WORTH_COMPRESSING) {
            return plain;
        }
        try (Compressor compressor = new Compressor(this)) {
            String etag = plain.etag().substring(0, plain.etag().length() - 1) + '-' + label() + '"';
            return new Format.Body(KeptBytes.of(compressor.compress(plain.bytes(), true)), etag, this);
        }
    }
}
