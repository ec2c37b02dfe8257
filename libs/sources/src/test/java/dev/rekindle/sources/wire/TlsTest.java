package dev.rekindle.sources.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.core.source.SourceUrl;
import dev.rekindle.testkit.Authority;
import dev.rekindle.testkit.Postgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
    private static final Authority RIGHT = new Authority();
    private static Postgres postgres;

    @BeforeAll
    static void startWithACertificateForLocalhost() {
        postgres = Postgres.start();
        postgres.serveTls(RIGHT.issue("localhost"));
    }

    @AfterAll
    static void stop() {
        postgres.close();
        RIGHT.close();
    }

    @Test
    void theRightAuthorityAndNameAreAccepted() {
        assertThat(usesTls(postgres, "localhost", "sslrootcert=" + RIGHT.file()))
                .isTrue();
    }

    @Test
    void anotherAuthorityIsRefused() {
        try (Authority wrong = new Authority()) {
            assertThatThrownBy(() -> usesTls(postgres, "localhost", "sslrootcert=" + wrong.file()))
                    .hasMessageContainingAll("not trusted", "sslrootcert=");
        }
        assertThatThrownBy(() -> usesTls(postgres, "localhost", "sslmode=verify-full"))
                .hasMessageContaining("not trusted");
        assertThatThrownBy(() -> usesTls(postgres, "localhost", "sslrootcert=" + RIGHT.file() + ".missing"))
                .hasMessageContaining("sslrootcert");
    }

    @Test
    void anotherNameIsRefusedUnlessOnlyTheAuthorityIsToBeChecked() {
        assertThatThrownBy(() -> usesTls(postgres, "127.0.0.1", "sslrootcert=" + RIGHT.file()))
                .hasMessageContainingAll("another host", "sslmode=verify-ca");
        assertThat(usesTls(postgres, "127.0.0.1", "sslmode=verify-ca&sslrootcert=" + RIGHT.file()))
                .isTrue();
    }

    @Test
    void aServerWithoutTlsIsRefusedWithTheFix() {
        try (Postgres plain = Postgres.start()) {
            assertThatThrownBy(() -> usesTls(plain, "127.0.0.1", "sslmode=verify-full"))
                    .hasMessageContainingAll("does not offer TLS", "sslmode=disable");
            assertThat(usesTls(plain, "127.0.0.1", "")).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "db.example, verify-full",
        "192.0.2.1, verify-full",
        "127.0.0.1.example, verify-full",
        "localhost.example, verify-full",
        "localhost, prefer",
        "127.0.0.2, prefer",
        "[::1], prefer"
    })
    void onlyLoopbackGoesUnverifiedByDefault(String host, String mode) {
        assertThat(SourceUrl.parse("postgresql://a@" + host + "/db").sslMode()).isEqualTo(mode);
    }

    private static boolean usesTls(Postgres server, String host, String options) {
        try (Session session =
                Session.open(Address.parse(server.url().replace("127.0.0.1", host) + "?" + options), "test")) {
            return session.one(Command.of("select ssl from pg_stat_ssl where pid = pg_backend_pid()"))
                    .flag(0);
        }
    }
}
