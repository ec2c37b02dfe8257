package dev.rekindle.cli.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** CSV in UTF-8, as it is being written. An empty field is NULL, and a quoted one is text. */
final class CsvBytes {
    private byte[] bytes = new byte[64 << 10];
    private int size;

    int size() {
        return size;
    }

    void truncate(int to) {
        size = to;
    }

    /** Leaves it empty. */
    byte[] take() {
        byte[] taken = Arrays.copyOf(bytes, size);
        size = 0;
        return taken;
    }

    void mark(char ascii) {
        room(1);
        bytes[size++] = (byte) ascii;
    }

    void number(int positive) {
        if (positive >= 10) {
            number(positive / 10);
        }
        mark((char) ('0' + positive % 10));
    }

    void field(String text) {
        int length = text.length();
        room(length);
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c >= 0x80 || c < ' ' || c == '"' || c == ',') {
                quoted(text);
                return;
            }
            bytes[size + i] = (byte) c;
        }
        size += length;
        if (length == 0) {
            quoted(text);
        }
    }

    private void quoted(String text) {
        byte[] encoded = ('"' + text.replace("\"", "\"\"") + '"').getBytes(UTF_8);
        room(encoded.length);
        System.arraycopy(encoded, 0, bytes, size, encoded.length);
        size += encoded.length;
    }

    private void room(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more));
        }
    }
}
