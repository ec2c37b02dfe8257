package dev.rekindle.datasets.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.time.Instant;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampNanoTZVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Written by Arrow's own writers. */
final class ArrowSamples {
    enum Form {
        STREAM,
        ZSTD_STREAM,
        LZ4_FILE
    }

    private ArrowSamples() {}

    /** The first row's time is so many nanoseconds into 2030. A long word gives the codecs something to pack. */
    static byte[] twoRows(Form form, long nanos) throws IOException {
        DictionaryEncoding encoding = new DictionaryEncoding(1, false, new ArrowType.Int(32, true));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (BufferAllocator memory = new RootAllocator();
                VarCharVector words = new VarCharVector("words", memory);
                IntVector id = new IntVector("id", memory);
                IntVector word = new IntVector("word", new FieldType(true, encoding.getIndexType(), encoding), memory);
                DecimalVector amount = new DecimalVector("amount", memory, 20, 3);
                TimeStampNanoTZVector at = new TimeStampNanoTZVector("at", memory, "Europe/Oslo")) {
            words.setSafe(0, "south".repeat(500).getBytes(UTF_8));
            words.setSafe(1, "north".getBytes(UTF_8));
            words.setValueCount(2);
            id.setSafe(0, 1);
            id.setSafe(1, 2);
            word.setSafe(0, 1);
            amount.setSafe(0, new BigDecimal("1.500"));
            at.setSafe(0, Instant.parse("2030-01-01T00:00:00Z").getEpochSecond() * 1_000_000_000 + nanos);
            VectorSchemaRoot root = VectorSchemaRoot.of(id, word, amount, at);
            root.setRowCount(2);
            var dictionaries = new DictionaryProvider.MapDictionaryProvider(new Dictionary(words, encoding));
            var channel = Channels.newChannel(bytes);
            var codecs = CommonsCompressionFactory.INSTANCE;
            try (ArrowWriter writer =
                    switch (form) {
                        case STREAM -> new ArrowStreamWriter(root, dictionaries, channel);
                        case ZSTD_STREAM ->
                            new ArrowStreamWriter(
                                    root, dictionaries, channel, IpcOption.DEFAULT, codecs, CodecType.ZSTD);
                        case LZ4_FILE ->
                            new ArrowFileWriter(
                                    root,
                                    dictionaries,
                                    channel,
                                    Map.of(),
                                    IpcOption.DEFAULT,
                                    codecs,
                                    CodecType.LZ4_FRAME);
                    }) {
                writer.writeBatch();
            }
        }
        return bytes.toByteArray();
    }
}
