package dev.rekindle.logs.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The lines of UTF-8 text, each shown in place. Of a line that is too long, only the start is kept. */
final class Lines {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    final byte[] bytes = new byte[2 * LogReader.MAX_TEXT];
    int start;
    int end;
    long number;
    boolean cut;

    private final InputStream in;
    private int next;
    private int limit;

    Lines(InputStream in) {
        this.in = in;
    }

    /** Moves to the next line, and returns false if there is none. */
    boolean next() throws IOException {
        start = next;
        cut = false;
        int at = lineFeed(start);
        while (at == limit) {
            int held = Math.min(limit - start, LogReader.MAX_TEXT);
            cut |= held < limit - start;
            System.arraycopy(bytes, start, bytes, 0, held);
            start = 0;
            int read = in.read(bytes, held, Math.min(bytes.length - held, 256 * 1024));
            limit = held + Math.max(read, 0);
            at = lineFeed(held);
            if (read < 0) {
                if (held == 0) {
                    next = 0;
                    return false;
                }
                break;
            }
        }
        next = Math.min(at + 1, limit);
        end = at > start && bytes[at - 1] == '\r' ? at - 1 : at;
        number++;
        return true;
    }

    String text() {
        return new String(bytes, start, end - start, UTF_8);
    }

    /** Looks at eight bytes at a time. */
    private int lineFeed(int from) {
        int at = from;
        for (; at + Long.BYTES <= limit; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at) ^ (ONES * '\n');
            long found = (word - ONES) & ~word & (ONES << 7);
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < limit && bytes[at] != '\n') {
            at++;
        }
        return at;
    }
}
