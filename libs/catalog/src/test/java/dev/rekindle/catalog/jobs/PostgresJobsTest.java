package dev.rekindle.catalog.jobs;

import dev.rekindle.catalog.repository.Database;
import dev.rekindle.testkit.Postgres;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;

class PostgresJobsTest extends JobsContract {
    private static final Postgres POSTGRES = Postgres.start();

    PostgresJobsTest() {
        super(emptied());
    }

    @AfterAll
    static void stop() {
        POSTGRES.close();
    }

    private static Database emptied() {
        POSTGRES.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
        String password = URI.create(POSTGRES.url()).getUserInfo().substring("app:".length());
        return Database.postgres("127.0.0.1", POSTGRES.port(), "shop", Map.of("user", "app", "password", password));
    }
}
