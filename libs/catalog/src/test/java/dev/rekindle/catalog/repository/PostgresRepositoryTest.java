package dev.rekindle.catalog.repository;

import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class PostgresRepositoryTest extends RepositoryContract {
    private static final Postgres POSTGRES = Postgres.start();

    private final List<Proxy> proxies = new ArrayList<>();

    @BeforeEach
    void empty() {
        POSTGRES.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    }

    @AfterAll
    static void stop() {
        POSTGRES.close();
    }

    @Override
    @AfterEach
    void closeAll() throws Exception {
        super.closeAll();
        proxies.forEach(Proxy::close);
    }

    @Override
    Link connect() {
        Proxy proxy = Proxy.to(POSTGRES.port());
        proxies.add(proxy);
        String password = URI.create(POSTGRES.url()).getUserInfo().substring("app:".length());
        return new Link(
                Database.postgres("127.0.0.1", proxy.port(), "shop", Map.of("user", "app", "password", password)),
                proxy::freeze,
                proxy::thaw);
    }
}
