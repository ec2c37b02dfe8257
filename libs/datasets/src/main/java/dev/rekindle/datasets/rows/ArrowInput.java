package dev.rekindle.datasets.rows;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.apache.arrow.compression.Lz4CompressionCodec;
import org.apache.arrow.compression.ZstdCompressionCodec;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageChannelReader;
import org.apache.arrow.vector.ipc.message.MessageResult;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Opens an Arrow stream or file so that no length in it can take more memory than the allocator allows. */
final class ArrowInput {
    private static final ByteBuffer FILE_MAGIC = ByteBuffer.wrap("ARROW1\0\0".getBytes(US_ASCII));
    private static final int PREFIX = 8;
    private static final int MAX_HEADER = 4 << 20;
    private static final int STEP = 64 << 10;

    private ArrowInput() {}

    /** A file is a stream between its magic and its footer. */
    static ArrowStreamReader open(FileChannel file, BufferAllocator memory) throws IOException {
        file.position(peek(file).equals(FILE_MAGIC) ? PREFIX : 0);
        MessageChannelReader messages = new MessageChannelReader(channel(file), memory) {
            @Override
            public @Nullable MessageResult readNext() throws IOException {
                ByteBuffer prefix = peek(file);
                if (prefix.hasRemaining()
                        && (prefix.remaining() < PREFIX
                                || prefix.getInt(0) != -1
                                || Integer.compareUnsigned(prefix.getInt(4), MAX_HEADER) > 0)) {
                    throw new IOException("No message starts here.");
                }
                return super.readNext();
            }
        };
        return new ArrowStreamReader(messages, memory, new Codecs());
    }

    private static ByteBuffer peek(FileChannel file) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(PREFIX).order(ByteOrder.LITTLE_ENDIAN);
        file.read(bytes, file.position());
        return bytes.flip();
    }

    private static ReadChannel channel(FileChannel file) {
        return new ReadChannel(file) {
            /** The library's own way needs the JVM to be started with java.nio open. */
            @Override
            public long readFully(ArrowBuf buffer, long length) throws IOException {
                return fill(buffer, Channels.newInputStream(file), length);
            }
        };
    }

    private static long fill(ArrowBuf buffer, InputStream from, long length) throws IOException {
        byte[] step = new byte[(int) Math.min(STEP, length)];
        for (long left = length; left > 0; left -= step.length) {
            int size = (int) Math.min(step.length, left);
            ByteStreams.readFully(from, step, 0, size);
            buffer.writeBytes(step, 0, size);
        }
        return length;
    }

    private static final class Codecs implements CompressionCodec.Factory {
        @Override
        public CompressionCodec createCodec(CompressionUtil.CodecType type) {
            return switch (type) {
                case NO_COMPRESSION -> NoCompressionCodec.INSTANCE;
                case LZ4_FRAME -> new Lz4();
                case ZSTD -> new ZstdCompressionCodec();
            };
        }

        @Override
        public CompressionCodec createCodec(CompressionUtil.CodecType type, int level) {
            return createCodec(type);
        }
    }

    /** The library's unpacks onto the heap, however much there is. */
    private static final class Lz4 extends Lz4CompressionCodec {
        @Override
        protected ArrowBuf doDecompress(BufferAllocator memory, ArrowBuf packed) {
            long length = readUncompressedLength(packed);
            InputStream bytes = new InputStream() {
                private long at = CompressionUtil.SIZE_OF_UNCOMPRESSED_LENGTH;

                @Override
                public int read() {
                    return at < packed.writerIndex() ? packed.getByte(at++) & 0xff : -1;
                }

                @Override
                public int read(byte[] into, int offset, int wanted) {
                    int size = (int) Math.min(wanted, packed.writerIndex() - at);
                    packed.getBytes(at, into, offset, size);
                    at += size;
                    return size == 0 && wanted > 0 ? -1 : size;
                }
            };
            ArrowBuf plain = memory.buffer(length);
            try (InputStream in = new FramedLZ4CompressorInputStream(bytes)) {
                fill(plain, in, length);
                return plain;
            } catch (IOException e) {
                plain.close();
                throw new UncheckedIOException(e);
            }
        }
    }
}
