package dev.rekindle.datasets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Unchecked;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A loader that goes on from its mark is killed wherever it happens to be. Try {@code -Dkills=50}. */
class KilledTest {
    private static final TableShape SHAPE = Rig.shape(List.of(), "id:bigint");
    private static final TableShape KEYED = Rig.shape(List.of("id"), "id:bigint", "batch:bigint");

    /** Each batch appends ten rows to one table, and upserts one of the other's ten. */
    public static void main(String[] arguments) {
        Rig rig = new Rig(Path.of(arguments[0]));
        rig.datasets.create("loaded");
        while (true) {
            long batch = batchesIn(rig);
            rig.publish("loaded", next -> {
                next.append("log", next.stage(SHAPE, "SELECT range + %d AS id FROM range(10)".formatted(10 * batch)));
                next.upsert(
                        "latest",
                        next.stage(
                                KEYED,
                                "SELECT range AS id, %d AS batch FROM range(%d)"
                                        .formatted(batch, batch == 0 ? 10 : 1)));
                next.mark("batches", Long.toString(batch + 1));
            });
            System.out.println("published " + (batch + 1));
            new Upkeep(rig.datasets).compact("loaded", new Cancellation());
        }
    }

    @Test
    void noRowIsLostOrRepeated(@TempDir Path directory) {
        List<String> command = Program.java(
                List.of("-cp", System.getProperty("java.class.path"), getClass().getName(), directory.toString()));
        for (int kill = 0; kill < Integer.getInteger("kills", 3); kill++) {
            long acknowledged;
            try (Program loader = new Program("loader", command, Map.of(), () -> true)) {
                loader.start();
                Patience.until("it has published", () -> loader.log().text().contains("published"));
                Unchecked.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextInt(300)));
                loader.kill();
                acknowledged = loader.log()
                        .text()
                        .lines()
                        .filter(line -> line.matches("published \\d+"))
                        .mapToLong(line -> Long.parseLong(line.substring("published ".length())))
                        .max()
                        .orElse(0);
            }
            try (Rig rig = new Rig(directory)) {
                rig.age(1);
                new Upkeep(rig.datasets).sweep(rig.datasets.head("loaded").id());
                long batches = batchesIn(rig);

                assertThat(batches).isGreaterThanOrEqualTo(acknowledged);
                assertThat(rig.ask("loaded", "log", "SELECT count(*), count(DISTINCT id), max(id) + 1 FROM t"))
                        .containsExactly("%1$d|%1$d|%1$d".formatted(10 * batches));
                assertThat(rig.ask("loaded", "latest", "SELECT count(*), max(batch) + 1 FROM t"))
                        .containsExactly("10|" + batches);
                assertThat(rig.store.list(rig.datasets.head("loaded").id()))
                        .hasSize((int) rig.manifest("loaded").files().count() + 1);
                assertThat(directory.resolve("work").toFile().list()).hasSize(1);
            }
        }
    }

    private static long batchesIn(Rig rig) {
        return rig.manifest("loaded").mark("batches").map(Long::valueOf).orElse(0L);
    }
}
