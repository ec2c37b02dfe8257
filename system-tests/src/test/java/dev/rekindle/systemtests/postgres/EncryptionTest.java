package dev.rekindle.systemtests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Authority;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Standalone;
import dev.rekindle.testkit.Unchecked;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The port on this machine's own network address, where a client does not count as being on loopback. */
class EncryptionTest {
    @Test
    void takesATokenFromOffLoopbackOnlyOverTls() throws Exception {
        String host = NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> address instanceof Inet4Address && !address.isLoopbackAddress())
                .map(InetAddress::getHostAddress)
                .findFirst()
                .orElse("");
        org.junit.jupiter.api.Assumptions.assumeFalse(host.isEmpty(), "This machine has only loopback.");
        try (Authority authority = new Authority();
                Postgres postgres = Postgres.start()) {
            Authority.Issued files = authority.issue("127.0.0.1", host);
            try (Standalone server = Standalone.startWithTls(
                    authority,
                    postgres.url(),
                    "--tls-cert=" + files.certificate(),
                    "--tls-key=" + files.key(),
                    "--set=rekindle.postgres.host=" + host)) {
                String url = "jdbc:postgresql://%s:%d/shop?sslrootcert=%s&sslmode="
                        .formatted(host, server.pgPort(), authority.file());
                try (Connection connection = DriverManager.getConnection(
                        url + "verify-full", "admin", server.endpoint().token())) {
                    Patience.until(
                            "a hit",
                            () -> Unchecked.get(() -> {
                                assertThat(Sql.query(connection, "select repeat('x', 900000)"))
                                        .containsExactly(List.of("x".repeat(900_000)));
                                return Sql.query(connection, "show rekindle.last_status")
                                        .equals(List.of(List.of("hit")));
                            }));
                }

                try (RawClient plain = new RawClient(InetAddress.getByName(host), server.pgPort())) {
                    plain.send(RawClient.startUp(3 << 16, "user", "admin", "database", "shop"));
                    assertThat(plain.untilClosed()).containsExactly("E FATAL 28000");
                }
                try (RawClient hasty = new RawClient(InetAddress.getByName(host), server.pgPort())) {
                    hasty.send(
                            ByteBuffer.allocate(12).putInt(8).putInt(80_877_103).array());
                    assertThat(hasty.untilClosed()).containsExactly("E FATAL 08P01");
                }
            }
        }
    }
}
