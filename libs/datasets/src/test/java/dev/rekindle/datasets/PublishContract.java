package dev.rekindle.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.catalog.repository.DatasetRows;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.Threads;
import dev.rekindle.core.dataset.TableShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What holds in every store and every repository. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PublishContract {
    static final TableShape SALES =
            Rig.shape(List.of("id", "line"), "id:bigint", "line:integer", "amount:decimal(9,2)");

    final Rig rig;

    PublishContract(Rig rig) {
        this.rig = rig;
    }

    static Table sales(Publication publication, long from, long to, int amount) {
        return publication.stage(
                SALES, "SELECT i AS id, 1 AS line, %d AS amount FROM range(%d, %d) t(i)".formatted(amount, from, to));
    }

    /** Three files, of the ids from 0 to 299. */
    String threeFiles() {
        String name = rig.newDataset();
        rig.publish(
                name,
                next -> next.replace(
                        "sales",
                        sales(next, 0, 100, 1).plus(sales(next, 100, 200, 1)).plus(sales(next, 200, 300, 1))));
        return name;
    }

    List<String> totals(String name) {
        return rig.ask(name, "sales", "SELECT count(*), sum(amount) FROM t");
    }

    List<DataFile> files(String name) {
        return rig.manifest(name).table("sales").orElseThrow().files();
    }

    @AfterAll
    void close() {
        rig.close();
    }

    @Test
    void anUpsertRewritesOnlyTheFilesThatLoseARow() {
        String name = threeFiles();
        List<DataFile> before = files(name);

        Published published = rig.publish(name, next -> next.upsert("Sales", sales(next, 290, 310, 5)));

        assertThat(published.tables()).containsEntry("sales", new Published.Counts(20, 10, 310));
        assertThat(totals(name)).containsExactly("310|390.00");
        assertThat(files(name)).contains(before.get(0), before.get(1)).doesNotContain(before.get(2));
        assertThat(rig.manifest(name).changes().get("sales"))
                .extracting(change ->
                        change.values().get("id") + " " + change.values().get("amount"))
                .containsExactly("{[290, 299]} {1}", "{[290, 309]} {5}");
    }

    @Test
    void deleteAndInsertDropsWholeFilesAndReplacesKeysThatMoved() {
        String name = threeFiles();
        DataFile first = files(name).get(0);

        rig.publish(
                name,
                next -> next.deleteAndInsert("sales", "sales.id >= 150 -- recent", Map.of(), sales(next, 140, 160, 2)));

        assertThat(totals(name)).containsExactly("160|180.00");
        assertThat(files(name)).hasSize(3).contains(first);
    }

    @Test
    void publishersInSeveralProcessesLoseNothingOfEachOthers() {
        String name = threeFiles();
        List<CompletableFuture<Void>> publishers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Datasets process = rig.another(rig.store, 1L << 30);
            int first = i * 3;
            publishers.add(CompletableFuture.runAsync(
                    () -> {
                        for (int id = first; id < first + 3; id++) {
                            try (Publication next = process.begin(name, new Cancellation())) {
                                next.upsert("sales", sales(next, id, id + 1, 2));
                                next.commit();
                            }
                        }
                    },
                    work -> Threads.start("publisher", work)));
        }
        publishers.forEach(CompletableFuture::join);

        assertThat(totals(name)).containsExactly("300|309.00");
        assertThat(rig.manifest(name).version()).isEqualTo(10);
    }

    @Test
    void aSweepSparesReadersAndDraftsAndThenLeavesOnlyTheCurrentVersion() {
        String name = threeFiles();
        String id = rig.datasets.head(name).id();
        Upkeep upkeep = new Upkeep(rig.another(rig.store, 1L << 30));
        try (Version old = rig.datasets.open(name)) {
            rig.publish(name, next -> next.replace("sales", sales(next, 0, 5, 1)));
            assertThat(upkeep.sweep(id)).isZero();
            rig.publish(name, next -> {
                next.append("sales", sales(next, 5, 6, 1));
                rig.age(1);
                rig.datasets.renew();
                assertThat(upkeep.sweep(id)).isZero();
            });
            Table table = old.manifest().table("sales").orElseThrow();
            assertThat(Rig.ask(rig.another(rig.store, 1L << 30), table, "SELECT count(*) FROM t"))
                    .containsExactly("300");
        }
        rig.age(1);
        upkeep.sweep(id);
        assertThat(rig.store.list(id)).hasSize(3);
        assertThat(totals(name)).containsExactly("6|6.00");

        rig.datasets.delete(name);
        rig.datasets.create(name);
        assertThat(rig.manifest(name).tables()).isEmpty();
        assertThat(upkeep.sweep(id)).isZero();
        rig.age(1);
        upkeep.sweep(id);
        assertThat(rig.store.list(id)).isEmpty();
        assertThat(DatasetRows.all(rig.database)).noneMatch(row -> row.id().equals(id));
    }

    @Test
    void aPublisherWhoseFilesWereSweptPublishesNothing() {
        String name = threeFiles();
        assertThatThrownBy(() -> rig.publish(name, next -> {
                    next.replace("sales", sales(next, 0, 5, 1));
                    rig.age(1);
                    assertThat(new Upkeep(rig.datasets).sweep(next.base().head().id()))
                            .isOne();
                }))
                .hasMessageContaining("its files are gone");
        assertThat(totals(name)).containsExactly("300|300.00");
    }
}
