package dev.rekindle.logs.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;

/** The rows of CSV in UTF-8. It decodes only the cells that are asked for, and keeps only the start of a row that is too long. */
final class CsvRows {
    /** As a separator: each row is one cell. */
    static final byte NONE = '\n';

    private static final int MAX_CELLS = 1_000;

    /** The line on which the row begins. */
    long line;

    boolean cut;

    /** The file ended between quotes. */
    boolean unclosed;

    private final InputStream in;
    private final byte separator;
    private final byte[] input = new byte[256 * 1024];
    private final byte[] row = new byte[LogReader.MAX_TEXT];
    private final int[] ends = new int[MAX_CELLS];
    private int at;
    private int limit;
    private int length;
    private int cells;
    private long lineBreaks;

    CsvRows(InputStream in, byte separator) {
        this.in = in;
        this.separator = separator;
    }

    /** Moves to the next row, and returns false if there is none. */
    boolean next() throws IOException {
        if (peek() < 0) {
            return false;
        }
        line = lineBreaks + 1;
        length = 0;
        cells = 0;
        cut = false;
        int ending;
        do {
            while (peek() == ' ') {
                at++;
            }
            if (peek() == '"') {
                quoted();
            }
            ending = plain();
            if (cells < MAX_CELLS) {
                ends[cells++] = length;
            }
        } while (ending == separator && separator != NONE);
        if (ending == '\r' && peek() == '\n') {
            at++;
        }
        lineBreaks++;
        return true;
    }

    int size() {
        return cells;
    }

    /** Empty if there is no such cell. */
    String cell(int index) {
        if (index < 0 || index >= cells) {
            return "";
        }
        int start = index == 0 ? 0 : ends[index - 1];
        return start == ends[index] ? "" : new String(row, start, ends[index] - start, UTF_8);
    }

    private void quoted() throws IOException {
        at++;
        while (peek() >= 0) {
            int end = at;
            for (; end < limit && input[end] != '"'; end++) {
                if (input[end] == '\n') {
                    lineBreaks++;
                }
            }
            keepUpTo(end);
            if (at < limit) {
                at++;
                if (peek() != '"') {
                    return;
                }
                keepUpTo(at + 1);
            }
        }
        unclosed = true;
    }

    /** Returns what ended the cell, or -1 at the end of the file. */
    private int plain() throws IOException {
        while (peek() >= 0) {
            int end = at;
            while (end < limit && input[end] != separator && input[end] != '\n' && input[end] != '\r') {
                end++;
            }
            keepUpTo(end);
            if (at < limit) {
                return input[at++];
            }
        }
        return -1;
    }

    private void keepUpTo(int end) {
        int kept = Math.min(end - at, row.length - length);
        cut |= kept < end - at;
        System.arraycopy(input, at, row, length, kept);
        length += kept;
        at = end;
    }

    private int peek() throws IOException {
        if (at == limit) {
            at = 0;
            limit = Math.max(0, in.read(input));
        }
        return at < limit ? input[at] & 0xff : -1;
    }
}
