package dev.rekindle.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Relays TCP to a loopback port, and fails as a network does. A frozen connection stays open and passes nothing, not
 * even the news that one end has closed; it loses nothing when it thaws.
 */
public final class Proxy implements AutoCloseable {
    private final int target;
    private final ServerSocket listener;
    private final Set<Link> links = new HashSet<>();
    private final Set<Link> frozen = new HashSet<>();
    private boolean freezingNewLinks;

    private record Link(Socket client, Socket server) {}

    private Proxy(int target) {
        this.target = target;
        listener = Unchecked.get(() -> new ServerSocket(Ports.free(), 128, InetAddress.getLoopbackAddress()));
    }

    public static Proxy to(int port) {
        Proxy proxy = new Proxy(port);
        spawn(proxy::acceptUntilClosed);
        return proxy;
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** A partition: new connections hang too. */
    public synchronized void freeze() {
        freezingNewLinks = true;
        freezeOpenConnections();
    }

    /** A firewall that has forgotten its connections: new ones work. */
    public synchronized void freezeOpenConnections() {
        frozen.addAll(links);
    }

    public synchronized void thaw() {
        freezingNewLinks = false;
        frozen.clear();
        notifyAll();
    }

    /** Closes both ends of every open connection. */
    public synchronized void cut() {
        List.copyOf(links).forEach(this::end);
    }

    @Override
    public void close() {
        Unchecked.run(listener::close);
        cut();
    }

    private void acceptUntilClosed() {
        while (!listener.isClosed()) {
            try {
                open(listener.accept());
            } catch (IOException closedOrRefused) {
                // The client finds its connection closed, as it would without a proxy.
            }
        }
    }

    private void open(Socket client) throws IOException {
        Link link;
        try {
            link = new Link(client, new Socket(InetAddress.getLoopbackAddress(), target));
        } catch (IOException e) {
            client.close();
            throw e;
        }
        synchronized (this) {
            links.add(link);
            if (freezingNewLinks) {
                frozen.add(link);
            }
        }
        spawn(() -> relay(link, link.client(), link.server()));
        spawn(() -> relay(link, link.server(), link.client()));
    }

    private void relay(Link link, Socket from, Socket to) {
        byte[] buffer = new byte[16_384];
        try {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                awaitThaw(link);
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException reset) {
            // Ends the link, as an orderly close does.
        }
        awaitThaw(link);
        end(link);
    }

    private synchronized void awaitThaw(Link link) {
        while (frozen.contains(link)) {
            Unchecked.run(this::wait);
        }
    }

    private synchronized void end(Link link) {
        Unchecked.run(link.client()::close);
        Unchecked.run(link.server()::close);
        links.remove(link);
        frozen.remove(link);
        notifyAll();
    }

    private static void spawn(Runnable work) {
        Thread thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }
}
