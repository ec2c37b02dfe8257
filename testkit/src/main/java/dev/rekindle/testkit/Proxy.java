package dev.rekindle.testkit;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * Relays TCP to a loopback port, and fails as a network does. A frozen connection stays open and passes nothing, not
 * even the news that one end has closed; it loses nothing when it thaws.
 */
public final class Proxy implements AutoCloseable {
    private static final byte[] SOCKS_NO_LOGIN = {5, 0};
    private static final byte[] SOCKS_CONNECTED = {5, 0, 0, 1, 0, 0, 0, 0, 0, 0};
    private static final byte[] SOCKS_REFUSED = {5, 5, 0, 1, 0, 0, 0, 0, 0, 0};

    private final boolean socks;
    private final IntUnaryOperator route;
    private final ServerSocket listener;
    private final Set<Link> links = new HashSet<>();
    private final Set<Link> frozen = new HashSet<>();
    private final List<Integer> severed = new ArrayList<>();
    private boolean freezingNewLinks;

    private record Link(Socket client, Socket server, int asked) {}

    private Proxy(boolean socks, IntUnaryOperator route) {
        this.socks = socks;
        this.route = route;
        listener = Unchecked.get(() -> new ServerSocket(Ports.free(), 128, InetAddress.getLoopbackAddress()));
    }

    public static Proxy to(int port) {
        return start(new Proxy(false, unused -> port));
    }

    /** For a JVM's {@code socksProxyPort}. The route gives the loopback port for the one asked for, whatever the host. */
    static Proxy socks(IntUnaryOperator route) {
        return start(new Proxy(true, route));
    }

    private static Proxy start(Proxy proxy) {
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

    /** Freezes the connections that ask for the port, new ones too, until the returned action is run. */
    synchronized Runnable sever(int port) {
        severed.add(port);
        return () -> {
            synchronized (this) {
                severed.remove(Integer.valueOf(port));
                notifyAll();
            }
        };
    }

    /** Freezes the open connections that lead to the port. */
    synchronized void abandon(int port) {
        links.stream().filter(link -> link.server().getPort() == port).forEach(frozen::add);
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
                Socket client = listener.accept();
                if (socks) {
                    spawn(() -> openAsAsked(client));
                } else {
                    open(client, 0);
                }
            } catch (IOException closedOrRefused) {
                // The client finds its connection closed, as it would without a proxy.
            }
        }
    }

    private void openAsAsked(Socket client) {
        try {
            DataInputStream in = new DataInputStream(client.getInputStream());
            in.skipNBytes(in.readShort() & 0xff);
            client.getOutputStream().write(SOCKS_NO_LOGIN);
            int addressType = in.readInt() & 0xff;
            in.skipNBytes(addressType == 1 ? 4 : addressType == 4 ? 16 : in.readUnsignedByte());
            int asked = in.readUnsignedShort();
            synchronized (this) {
                while (severed.contains(asked)) {
                    Unchecked.run(this::wait);
                }
            }
            open(client, asked);
        } catch (IOException goneOrRefused) {
            Unchecked.run(client::close);
        }
    }

    private void open(Socket client, int asked) throws IOException {
        Link link;
        try {
            link = new Link(client, new Socket(InetAddress.getLoopbackAddress(), route.applyAsInt(asked)), asked);
        } catch (IOException e) {
            try (client) {
                client.getOutputStream().write(socks ? SOCKS_REFUSED : new byte[0]);
            }
            throw e;
        }
        synchronized (this) {
            links.add(link);
            if (freezingNewLinks) {
                frozen.add(link);
            }
        }
        spawn(() -> relay(link, link.client(), link.server()));
        if (socks) {
            client.getOutputStream().write(SOCKS_CONNECTED);
        }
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
        while (links.contains(link) && (frozen.contains(link) || severed.contains(link.asked()))) {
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
