package dev.rekindle.datasets.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A file of text, in the encoding that its byte order mark gives, or else the stated one, or else UTF-8. */
record TextFile(Path path, RowLoader loader) {
    /** A byte that is not of the encoding is an error. */
    Reader open() throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setPath(path)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset stated = loader.reading.encoding();
        Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : stated == null ? UTF_8 : stated;
        return new InputStreamReader(in, charset.newDecoder());
    }

    /** Throws if the failure came of the encoding. */
    void blameEncoding(Exception failure) {
        if (Throwables.getCausalChain(failure).stream().anyMatch(CharacterCodingException.class::isInstance)) {
            throw loader.refusal(
                    0,
                    "It is not text in %s. Save it as UTF-8, or set the option \"encoding\", such as windows-1252."
                            .formatted(Objects.requireNonNullElse(loader.reading.encoding(), UTF_8)));
        }
    }
}
