package dev.rekindle.testkit.chaos;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rekindle.testkit.Patience;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Locale;

/** An HTTP connection that sends many requests at once, and does little more than move bytes. */
final class Pipeline implements AutoCloseable {
    private static final int BUFFER = 1 << 15;

    private final Socket socket;
    private String unread = "";
    private int at;
    private final byte[] buffer = new byte[BUFFER];

    /** {@code staleness} is in milliseconds, or -1 if none was stated. */
    record Reply(int status, boolean hit, long staleness, String body, long receivedAt) {}

    Pipeline(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Patience.LIMIT.toMillis());
    }

    void send(ByteArrayOutputStream requests) throws IOException {
        requests.writeTo(socket.getOutputStream());
    }

    Reply receive() throws IOException {
        int end;
        while ((end = unread.indexOf("\r\n\r\n", at)) < 0) {
            fill();
        }
        String head = unread.substring(at, end + 2).toLowerCase(Locale.ROOT);
        at = end + 4;
        int length = (int) number(head, "\ncontent-length: ");
        if (length < 0) {
            throw new IllegalStateException("A reply has no length: " + head);
        }
        while (unread.length() - at < length) {
            fill();
        }
        at += length;
        return new Reply(
                Integer.parseInt(head, 9, 12, 10),
                head.contains("rekindle; hit;"),
                number(head, "\nrekindle-staleness-ms: "),
                unread.substring(at - length, at),
                System.nanoTime());
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void fill() throws IOException {
        int length = socket.getInputStream().read(buffer);
        if (length < 0) {
            throw new EOFException();
        }
        unread = unread.substring(at) + new String(buffer, 0, length, ISO_8859_1);
        at = 0;
    }

    private static long number(String head, String name) {
        int start = head.indexOf(name);
        return start < 0 ? -1 : Long.parseLong(head, start + name.length(), head.indexOf('\r', start), 10);
    }
}
