package dev.rekindle.catalog;

import dev.rekindle.catalog.repository.Database;
import dev.rekindle.testkit.Postgres;
import java.net.URI;
import java.util.Map;

/** A PostgreSQL server for this module's tests, which lasts until the JVM exits. */
public final class EmptyRepository {
    private static final Postgres POSTGRES = Postgres.start();

    private EmptyRepository() {}

    public static Database inPostgres() {
        POSTGRES.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
        String password = URI.create(POSTGRES.url()).getUserInfo().substring("app:".length());
        return Database.postgres("127.0.0.1", POSTGRES.port(), "shop", Map.of("user", "app", "password", password));
    }
}
