package dev.rekindle.bench;

import dev.rekindle.testkit.Authority;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Standalone;
import java.io.IOException;
import java.util.List;

/** A new TLS connection and login for each query, beside the same to PostgreSQL itself. */
final class Handshakes {
    private static final String VERIFIED = "?sslmode=verify-full&sslrootcert=";

    private Handshakes() {}

    static List<Figure> measure(Postgres postgres, int seconds) throws IOException {
        try (Authority authority = new Authority()) {
            postgres.serveTls(authority.issue("127.0.0.1"));
            try (Standalone rekindle = Standalone.startAsShipped(postgres.url() + "?sslmode=disable", authority)) {
                String sql = Star.ofCustomer(1);
                rekindle.endpoint().awaitHit(Question.of(sql));
                Wrk.Target rest = Wrk.Target.of(rekindle.endpoint(), List.of(sql));
                String[] options = {"--connect", "--client=4", "--time=" + seconds};
                String tls = VERIFIED + authority.file();
                String url = Pgbench.urlOf(rekindle.pgPort(), rekindle.endpoint()) + tls;
                Wrk.run(rest, 8, seconds, "-H", "Connection: close");
                Pgbench.run(rekindle.program(), url, sql, options);
                double wire = Pgbench.run(rekindle.program(), url, sql, options).perSecond();
                double direct = Pgbench.run(rekindle.program(), postgres.url() + tls, sql, options)
                        .perSecond();
                return List.of(
                        Figure.of(
                                "a TLS connection a query, REST",
                                Wrk.run(rest, 8, seconds, "-H", "Connection: close")
                                        .perSecond(),
                                "/s"),
                        Figure.of("a TLS connection a query, PostgreSQL port", wire, "/s"),
                        Figure.of("  beside PostgreSQL's own %,.0f".formatted(direct), wire / direct, "x"));
            }
        }
    }
}
