package dev.rekindle.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class ProxyTest {
    @Test
    void holdsBytesWhileFrozenAndEndsConnectionsWhenCut() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket listener = new ServerSocket(0, 1, loopback);
                Proxy proxy = Proxy.to(listener.getLocalPort());
                Socket client = new Socket(loopback, proxy.port());
                Socket server = listener.accept()) {
            proxy.freeze();
            client.getOutputStream().write(7);
            server.setSoTimeout(200);
            assertThatThrownBy(server.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);

            proxy.thaw();
            server.setSoTimeout((int) Patience.LIMIT.toMillis());
            assertThat(server.getInputStream().read()).isEqualTo(7);

            proxy.cut();
            assertThat(server.getInputStream().read()).isEqualTo(-1);
        }
    }
}
