package dev.rekindle.sources.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.core.RekindleException;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("versions")
class ReplicationTest {
    private static final String SLOTS = "select count(*) from pg_replication_slots";

    @Test
    void aProcessThatFreezesBeforeItsStreamStartsLosesTheSlot() throws SQLException {
        try (Postgres postgres = Postgres.start();
                Connection writer = postgres.begin();
                Replication replication = new Replication(Address.parse(postgres.url()), Duration.ofSeconds(2))) {
            Sql.execute(writer, "create table open_transaction ()");
            Runnable freeze = () -> {
                assertThat(postgres.number(SLOTS)).isEqualTo(1);
                Unchecked.run(writer::commit);
                Patience.until("the slot is free", () -> postgres.number(SLOTS) == 0);
            };

            assertThatThrownBy(() -> replication.start("frozen", null, freeze)).isInstanceOf(RekindleException.class);
        }
    }
}
