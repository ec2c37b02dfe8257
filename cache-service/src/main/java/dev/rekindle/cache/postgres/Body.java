package dev.rekindle.cache.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.rekindle.cache.postgres.command.Values;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a message's fields. Its bytes last only until its handler returns. */
final class Body {
    private final ByteBuf bytes;

    Body(ByteBuf bytes) {
        this.bytes = bytes;
    }

    static String text(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (text.indexOf(0xFFFD) >= 0 && !Utf8.isWellFormed(bytes)) {
            throw Errors.of("22021", "invalid byte sequence for encoding \"UTF8\"");
        }
        return text;
    }

    int size() {
        return bytes.writerIndex();
    }

    char letter() {
        return (char) need(1).readUnsignedByte();
    }

    int count() {
        return need(Short.BYTES).readUnsignedShort();
    }

    int int32() {
        return need(Integer.BYTES).readInt();
    }

    String string() {
        int length = bytes.bytesBefore((byte) 0);
        String text = length == 0 ? "" : text(take(length));
        bytes.skipBytes(1);
        return text;
    }

    byte @Nullable [] value() {
        int length = int32();
        return length == -1 ? null : take(length);
    }

    /** Format codes, as whether each is binary. */
    List<Boolean> formats() {
        int count = count();
        need(count * Short.BYTES);
        List<Boolean> binary = new ArrayList<>(count);
        while (binary.size() < count) {
            int code = count();
            if (code > 1) {
                throw Values.invalid("unsupported format code: " + code);
            }
            binary.add(code == 1);
        }
        return binary;
    }

    void end() {
        if (bytes.isReadable()) {
            throw malformed();
        }
    }

    private byte[] take(int length) {
        need(length);
        byte[] taken = new byte[length];
        bytes.readBytes(taken);
        return taken;
    }

    private ByteBuf need(int length) {
        if (length < 0 || bytes.readableBytes() < length) {
            throw malformed();
        }
        return bytes;
    }

    private static FatalException malformed() {
        return FatalException.violation("invalid message format");
    }
}
