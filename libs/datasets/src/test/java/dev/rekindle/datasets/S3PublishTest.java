package dev.rekindle.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.catalog.repository.Database;
import dev.rekindle.datasets.store.BlobStore;
import dev.rekindle.datasets.store.S3Store;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.S3Server;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With a real S3 server, and the repository in PostgreSQL. */
class S3PublishTest extends PublishContract {
    private static final S3Server S3 = S3Server.start();
    private static final Postgres POSTGRES = Postgres.start();

    S3PublishTest(@TempDir Path directory) {
        super(new Rig(directory, repository(), store(S3.secret())));
    }

    @AfterAll
    static void stop() {
        S3.close();
        POSTGRES.close();
    }

    @Test
    void localCopiesStayWithinTheirLimit() {
        String name = threeFiles();
        Table table = rig.manifest(name).table("sales").orElseThrow();
        long limit = table.bytes() - 1;
        Datasets small = rig.another(rig.store, limit);
        for (DataFile file : table.files()) {
            assertThat(Rig.ask(small, table.with(List.of(file)), "SELECT count(*) FROM t"))
                    .containsExactly("100");
        }
        assertThat(small.bytesCopied()).isBetween(1L, limit);
        assertThat(small.folderOf(small.head(name).id()).toFile().list()).hasSize(2);
        assertThatThrownBy(() -> small.scan(table)).hasMessageContaining("rekindle.datasets.local-copies");
    }

    @Test
    void aWrongSecretIsNamed() {
        try (BlobStore refused = store("wrong")) {
            assertThatThrownBy(() -> refused.list("any")).hasMessageContaining("403 SignatureDoesNotMatch");
        }
    }

    private static BlobStore store(String secret) {
        return new S3Store(new S3Store.Options(
                URI.create(S3Server.LOCATION),
                S3Server.REGION,
                S3.endpoint(),
                new S3Store.Keys(S3Server.KEY, () -> secret)));
    }

    private static Database repository() {
        String password = URI.create(POSTGRES.url()).getUserInfo().substring("app:".length());
        return Database.postgres("127.0.0.1", POSTGRES.port(), "shop", Map.of("user", "app", "password", password));
    }
}
