package dev.rekindle.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.rekindle.testkit.Patience;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Asks one question over kept-alive connections, one request at a time on each, and fails on anything but a hit. It does
 * little more than move bytes, since it shares its cores with the server.
 */
final class HitLoad implements AutoCloseable {
    private static final int CONNECTIONS = 32;
    private static final int BURST = 8;
    private static final byte[] HIT = "Rekindle; hit;".getBytes(UTF_8);

    private final List<Socket> sockets = new ArrayList<>();
    private final byte[] reply = new byte[8192];
    private int sent;

    HitLoad(int port) throws IOException {
        for (int i = 0; i < CONNECTIONS; i++) {
            Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) Patience.LIMIT.toMillis());
            sockets.add(socket);
        }
    }

    /** Sends the requests in turn, over and over, and returns the hits a second. */
    double run(List<byte[]> requests, Duration time) throws IOException {
        long start = System.nanoTime();
        long hits = 0;
        for (Socket socket : sockets) {
            send(socket, requests);
        }
        for (boolean more = true; more; ) {
            more = System.nanoTime() - start < time.toNanos();
            for (Socket socket : sockets) {
                receive(socket);
                hits++;
                if (more) {
                    send(socket, requests);
                }
            }
        }
        return hits * 1e9 / (System.nanoTime() - start);
    }

    /** At a steady rate, a few requests at a time. Returns each one's milliseconds. */
    Samples paced(List<byte[]> requests, double perSecond, Duration time) throws IOException {
        Samples waits = new Samples();
        long start = System.nanoTime();
        long gap = (long) (1e9 * BURST / perSecond);
        long[] sentAt = new long[BURST];
        for (long due = start; due - start < time.toNanos(); due += gap) {
            LockSupport.parkNanos(due - System.nanoTime());
            for (int i = 0; i < BURST; i++) {
                sentAt[i] = System.nanoTime();
                send(sockets.get(i), requests);
            }
            for (int i = 0; i < BURST; i++) {
                receive(sockets.get(i));
                waits.add((System.nanoTime() - sentAt[i]) / 1e6);
            }
        }
        return waits;
    }

    @Override
    public void close() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void send(Socket socket, List<byte[]> requests) throws IOException {
        socket.getOutputStream().write(requests.get(sent++ % requests.size()));
    }

    /** A reply this small arrives whole, or with its head first. One that did not would fail the next check. */
    private void receive(Socket socket) throws IOException {
        int length = 0;
        do {
            int more = socket.getInputStream().read(reply, length, reply.length - length);
            if (more <= 0) {
                throw new IOException("The reply was cut short, or is too long.");
            }
            length += more;
        } while (reply[length - 1] != '}');
        int at = Bytes.indexOf(reply, HIT);
        if (at < 0 || at >= length) {
            throw new IOException("Not a hit: " + new String(reply, 0, length, UTF_8));
        }
        reply[at] = 0;
    }
}
