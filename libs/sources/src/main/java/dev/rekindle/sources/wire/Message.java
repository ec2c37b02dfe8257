package dev.rekindle.sources.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.DataOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A message to the server, being built. */
final class Message {
    /** The start-up, TLS and cancel requests have no type byte. */
    static final char UNTYPED = 0;

    private final char type;
    private final ByteArrayDataOutput body = ByteStreams.newDataOutput();

    Message(char type) {
        this.type = type;
    }

    Message int8(int value) {
        body.writeByte(value);
        return this;
    }

    Message int16(int value) {
        body.writeShort(value);
        return this;
    }

    Message int32(int value) {
        body.writeInt(value);
        return this;
    }

    Message int64(long value) {
        body.writeLong(value);
        return this;
    }

    Message bytes(byte[] value) {
        body.write(value);
        return this;
    }

    Message string(String value) {
        return bytes(value.getBytes(UTF_8)).int8(0);
    }

    /** Text with its length in front, or NULL. */
    Message value(@Nullable String value) {
        if (value == null) {
            return int32(-1);
        }
        byte[] bytes = value.getBytes(UTF_8);
        return int32(bytes.length).bytes(bytes);
    }

    void writeTo(DataOutputStream out) throws IOException {
        byte[] bytes = body.toByteArray();
        if (type != UNTYPED) {
            out.writeByte(type);
        }
        out.writeInt(bytes.length + Integer.BYTES);
        out.write(bytes);
    }
}
