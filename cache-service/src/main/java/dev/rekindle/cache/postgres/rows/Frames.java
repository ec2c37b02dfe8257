package dev.rekindle.cache.postgres.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;

/** Writes the protocol's framing: a type, then a length that is filled in at the end. */
public final class Frames {
    private Frames() {}

    /** Returns what {@link #end} needs. */
    public static int begin(ByteBuf out, char type) {
        out.writeByte(type).writeInt(0);
        return out.writerIndex() - Integer.BYTES;
    }

    public static void end(ByteBuf out, int begun) {
        out.setInt(begun, out.writerIndex() - begun);
    }

    public static void string(ByteBuf out, String text) {
        out.writeCharSequence(text.replace('\0', '?'), UTF_8);
        out.writeByte(0);
    }

    public static void commandComplete(ByteBuf out, String tag) {
        int begun = begin(out, 'C');
        string(out, tag);
        end(out, begun);
    }
}
