package dev.rekindle.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.value.Domain;
import dev.rekindle.datasets.store.BlobStore;
import dev.rekindle.testkit.Unchecked;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryPublishTest extends PublishContract {
    DirectoryPublishTest(@TempDir Path directory) {
        super(new Rig(directory));
    }

    @Test
    void stoppedAtAnyWriteItLeavesTheOldVersionAndItsMark() {
        String name = threeFiles();
        int failures = 0;
        while (rig.manifest(name).mark("loaded").isEmpty()) {
            assertThat(totals(name)).containsExactly("300|300.00");
            assertThat(rig.manifest(name).tables()).containsOnlyKeys("sales");
            AtomicInteger writes = new AtomicInteger(failures);
            BlobStore dying = (BlobStore) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {BlobStore.class}, (proxy, method, arguments) -> {
                        Object result = method.invoke(rig.store, arguments);
                        if (method.getName().equals("put") && writes.getAndDecrement() == 0) {
                            throw new CancellationException();
                        }
                        return result;
                    });
            try (Publication next = rig.another(dying, 0).begin(name, new Cancellation())) {
                next.upsert("sales", sales(next, 150, 350, 2));
                next.append("other", sales(next, 0, 1, 1));
                next.mark("loaded", "350");
                next.commit();
            } catch (CancellationException stopped) {
                failures++;
            }
        }
        assertThat(failures).isEqualTo(4);
        assertThat(totals(name)).containsExactly("350|550.00");
    }

    @Test
    void aFenceOrAMovedMarkStopsTheCommit() {
        String name = threeFiles();
        try (Publication next = rig.datasets.begin(name, new Cancellation())) {
            next.append("sales", sales(next, 300, 310, 1));
            next.mark("loaded", "310");
            assertThatThrownBy(() -> next.commit(publish -> rig.database.write(handle -> {
                        publish.apply(handle);
                        throw new CancellationException();
                    })))
                    .isInstanceOf(CancellationException.class);
            rig.publish(name, other -> other.mark("loaded", "305"));
            assertThatThrownBy(next::commit).hasMessageContaining("moved the mark loaded");
        }
        assertThat(totals(name)).containsExactly("300|300.00");
    }

    @Test
    void keysStayUnique() {
        String name = threeFiles();
        assertThatThrownBy(() -> rig.publish(name, next -> next.append("sales", sales(next, 299, 305, 1))))
                .hasMessageContaining("already has a row with the key (id, line) = (299, 1)");
        assertThatThrownBy(() -> rig.publish(
                        name,
                        next -> next.upsert(
                                "sales",
                                sales(next, 0, 5, 1).plus(sales(next, 9, 12, 1)).plus(sales(next, 4, 6, 1)))))
                .hasMessage("2 of the rows for sales have the key (id, line) = (4, 1).");
        assertThatThrownBy(() -> rig.publish(name, next -> next.stage(SALES, "SELECT 1 AS id")))
                .hasMessage("Column line needs a value in every row.");

        rig.publish(name, next -> next.insertNew("sales", sales(next, 295, 305, 2)));
        assertThat(totals(name)).containsExactly("305|310.00");
    }

    @Test
    void noValueIsRoundedAndNoColumnLost() {
        String name = threeFiles();
        assertThatThrownBy(() ->
                        rig.publish(name, next -> next.stage(SALES, "SELECT 1 AS id, 1 AS line, 1.005 AS amount")))
                .hasMessageContaining("Column amount is of type decimal(9,2), which would change the value 1.005");
        assertThatThrownBy(() -> rig.publish(
                        name,
                        next -> next.append("sales", next.stage(Rig.shape(List.of(), "id:bigint"), "SELECT 1 AS id"))))
                .hasMessageContaining("Replace the table to drop a column");

        String wider =
                "SELECT 170141183460469231731687303715884105::hugeint AS id, 1 AS line, 0.125 + 1000000000 AS amount, 'x' AS note";
        rig.publish(name, next -> next.append("sales", next.stage(next.duck().shapeOf(wider, SALES.key()), wider)));
        assertThat(rig.manifest(name).reshaped()).isTrue();
        assertThat(rig.ask(name, "sales", "SELECT max(id), sum(amount), count(note) FROM t"))
                .containsExactly("170141183460469231731687303715884105|1000000300.125|1");
    }

    @Test
    void boundsHoldEveryValueOfEveryRowGroup() {
        String name = rig.newDataset();
        String select = """
                SELECT CASE WHEN i > 3000 THEN i - 5000 END AS late, (i - 4000) / 8 :: decimal(30, 3) AS wide, i % 2 = 0 AS flag,
                  ((i - 4000) * 0.01)::decimal(9, 2) AS narrow, NULL::date AS never, uuid() AS id,
                  CASE WHEN i = 2500 THEN repeat('z', 300) WHEN i = 1 THEN '' ELSE 'é' || i END AS "long ""one",
                  CASE WHEN i = 2500 THEN repeat('z', 300) ELSE 'a' || i END AS longest,
                  CASE WHEN i < 3000 THEN NULL WHEN i % 2 = 0 THEN '😀' ELSE '～' END AS astral,
                  CASE WHEN i = 7 THEN date '0044-03-15 (BC)' ELSE date '2030-01-01' + i::int END AS ancient,
                  CASE WHEN i = 7 THEN 'infinity' ELSE timestamp '1969-12-31 23:00:00.25' + to_seconds(i) END AS moment,
                  timestamptz '2030-01-01 00:00:00.5+02' + to_seconds(i) AS instant
                FROM range(8000) t(i)""";
        rig.publish(name, next -> next.replace("t", next.stage(next.duck().shapeOf(select, List.of()), 2_048, select)));

        Table table = rig.manifest(name).table("t").orElseThrow();
        Map<String, Domain> domains =
                Bounds.domains(table.shape(), table.files().get(0).bounds());
        assertThat(domains).containsKeys("flag", "narrow", "never", "id", "moment", "instant");
        domains.forEach(
                (column, domain) -> assertThat(rig.ask(name, "t", "SELECT DISTINCT " + Duck.quoted(column) + " FROM t"))
                        .as(column + " " + domain)
                        .allMatch(value -> domain.mayContain(value.equals("null") ? null : value)));
        try (Duck duck = rig.datasets.connect(new Cancellation())) {
            String path =
                    Duck.literal(rig.datasets.local.pathOf(table.files().get(0).name()));
            assertThat(duck.query(
                            "SELECT num_row_groups FROM parquet_file_metadata(" + path + ")", row -> row.getInt(1)))
                    .containsExactly(4);
        }
    }

    @Test
    void compactionMergesSmallFilesAndTouchesNoRange() {
        String name = threeFiles();
        Upkeep upkeep = new Upkeep(rig.datasets);
        assertThat(upkeep.compact(name, new Cancellation())).isZero();
        rig.publish(
                name,
                next -> IntStream.range(300, 370).forEach(id -> next.append("sales", sales(next, id, id + 1, 1))));
        assertThat(rig.manifest(name).changes().get("sales")).hasSize(35);

        assertThat(upkeep.compact(name, new Cancellation())).isEqualTo(73);
        assertThat(files(name)).hasSize(1);
        assertThat(totals(name)).containsExactly("370|370.00");
        assertThat(rig.manifest(name).changes()).isEmpty();
        assertThat(rig.manifest(name).reshaped()).isFalse();
    }

    @Test
    void rowsFromBeforeAColumnWasRequiredCanStillBeRewritten() {
        String name = rig.newDataset();
        TableShape loose = Rig.shape(List.of("id"), "id:integer", "note:text");
        TableShape strict = new TableShape(
                List.of(
                        loose.columns().get(0),
                        new TableShape.Field("note", loose.columns().get(1).type(), true)),
                loose.key());
        rig.publish(name, next -> next.replace("t", next.stage(loose, "SELECT i AS id FROM range(2) t(i)")));

        rig.publish(
                name,
                next -> IntStream.range(1, 9)
                        .forEach(id -> next.upsert("t", next.stage(strict, "SELECT " + id + " AS id, 'x' AS note"))));

        assertThat(new Upkeep(rig.datasets).compact(name, new Cancellation())).isEqualTo(9);
        assertThat(rig.ask(name, "t", "SELECT count(*), count(note) FROM t")).containsExactly("9|8");
        assertThatThrownBy(() -> rig.publish(name, next -> next.stage(strict, "SELECT 9 AS id")))
                .hasMessageContaining("needs a value");
    }

    @Test
    void aManifestOfALaterFormatIsRefused() {
        String name = threeFiles();
        Path manifest = rig.datasets.local.pathOf(rig.datasets.head(name).manifest());
        Unchecked.run(() -> Files.writeString(manifest, "{\"format\": 2, \"tables\": 7}"));
        assertThatThrownBy(() -> rig.another(rig.store, 0).open(name)).hasMessageContaining("has format 2");
    }
}
