package dev.rekindle.datasets.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import dev.rekindle.catalog.kinds.Dataset;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.Threads;
import dev.rekindle.datasets.Published;
import dev.rekindle.datasets.Rig;
import dev.rekindle.datasets.Upkeep;
import dev.rekindle.datasets.rows.Reading;
import dev.rekindle.testkit.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UploadsTest {
    private static final Dataset.Table SALES = new Dataset.Table(
            ImmutableMap.of("id", "integer", "line", "integer", "amount", "integer"), List.of("id", "line"));
    private static final Dataset.Table NOTES = new Dataset.Table(Map.of("note", "text"), List.of());
    private static final Dataset DEFINITION =
            new Dataset(Map.of("sales", SALES, "notes", NOTES), null, null, null, null, null);
    private static final Reading CSV =
            new Reading(Reading.Format.CSV, "", false, null, null, null, null, null, null, false, false, false);
    private static final Quotas ROOMY = new Quotas(1 << 20, 1 << 20, 100, 1 << 20);

    private final Rig rig;
    private final Uploads uploads;
    private String dataset = "";
    private Pusher ana;

    UploadsTest(@TempDir Path directory) {
        rig = new Rig(directory);
        uploads = within(ROOMY);
    }

    @BeforeEach
    void begin() {
        dataset = rig.newDataset();
        ana = new Pusher("ana of " + dataset, false, name -> DEFINITION);
    }

    @AfterAll
    void close() {
        rig.close();
    }

    @Test
    void retriedChunksAndPublishesCountOnceInAnyProcess() {
        Uploads other = new Uploads(rig.database, rig.another(rig.store, 0), ROOMY, Duration.ofHours(2));
        String id = open(uploads, Upload.Mode.APPEND).id();
        List<Uploads> processes = List.of(uploads, other, uploads, other);
        together(processes, process -> send(process, id, "notes", "b", "note\ntwo\n"));
        send(uploads, id, "SALES", "a", "id,line,amount\n1,1,5\n");
        assertThatThrownBy(() -> send(other, id, "notes", "b", "note\nthree\n")).hasMessageContaining("other content");
        assertThatThrownBy(() -> other.publish(ana, id, 3)).hasMessage("The upload has 2 chunks, and not 3.");
        assertThat(rig.manifest(dataset).tables()).isEmpty();

        assertThat(Set.copyOf(together(processes, process -> process.publish(ana, id, 2))))
                .hasSize(1);

        assertThat(rig.manifest(dataset).version()).isOne();
        assertThat(rig.ask(dataset, "notes", "FROM t")).containsExactly("two");
        assertThat(send(other, id, "notes", "b", "note\ntwo\n").rows()).isOne();
        assertThatThrownBy(() -> send(other, id, "notes", "c", "note\nlate\n"))
                .hasMessageContaining("has been published");
    }

    @Test
    void aRefusedChunkStandsInTheWayUntilItIsMended() {
        String id = open(uploads, Upload.Mode.UPSERT).id();
        send(uploads, id, "sales", "1", "id,line,amount\n1,1,5\n3,1,5\n");
        assertThat(send(uploads, id, "sales", "2", "id,line,amount\n2,1,x\n").badRows())
                .hasSize(1);
        assertThatThrownBy(() -> uploads.publish(ana, id, 0)).hasMessageContaining("Chunk 2 of sales was refused");

        send(uploads, id, "sales", "2", "id,line,amount\n2,1,5\n3,1,6\n");
        assertThatThrownBy(() -> uploads.publish(ana, id, 0))
                .hasMessage("2 of the rows for sales have the key (id, line) = (3, 1), in 1.csv and 2.csv.");
        assertThatThrownBy(() -> send(uploads, id, "notes", "1", "note\n"))
                .hasMessageContaining("An upsert needs a key");

        uploads.deleteChunk(ana, id, "sales", "2");
        send(uploads, id, "sales", "2", "id,line,amount\n2,1,5\n3,2,6\n");
        assertThat(uploads.publish(ana, id, 0).tables()).containsEntry("sales", new Published.Counts(4, 0, 4));
    }

    @Test
    void aReplaceEmptiesOnlyTheTablesThatItLists() {
        String first = open(uploads, Upload.Mode.REPLACE).id();
        send(uploads, first, "notes", "1", "note\nkept\n");
        send(uploads, first, "sales", "1", "id,line,amount\n1,1,5\n");
        uploads.publish(ana, first, 0);
        Uploads.Wish emptying = new Uploads.Wish(Upload.Mode.REPLACE, List.of("sales"), false, 0, "nightly");

        Upload second = uploads.open(ana, dataset, emptying);
        assertThat(uploads.open(ana, dataset, emptying).id()).isEqualTo(second.id());
        Upload.Outcome outcome = uploads.publish(ana, second.id(), 0);

        assertThat(uploads.open(ana, dataset, emptying).outcome()).isEqualTo(outcome);
        assertThat(rig.ask(dataset, "sales", "FROM t")).isEmpty();
        assertThat(rig.ask(dataset, "notes", "FROM t")).containsExactly("kept");
    }

    @Test
    void anUploadIsItsOwnersUntilItExpires() {
        Upload upload = open(uploads, Upload.Mode.APPEND);
        send(uploads, upload.id(), "notes", "1", "note\nabandoned\n");
        Upkeep upkeep = new Upkeep(rig.datasets);
        assertThatThrownBy(() -> uploads.get(new Pusher("bo", false, ana.rights()), upload.id()))
                .hasMessageContaining("no such upload");
        assertThat(uploads.list(new Pusher("root", true, ana.rights()), dataset))
                .hasSize(1);
        rig.age(1);
        assertThat(upkeep.sweep(upload.datasetId())).isZero();

        rig.age(2);

        assertThatThrownBy(() -> uploads.publish(ana, upload.id(), 0)).hasMessageContaining("may have expired");
        assertThat(upkeep.sweep(upload.datasetId())).isOne();
    }

    @Test
    void eachQuotaRefusesBeforeTheBytesAreSentAndNamesItsSetting() {
        Uploads tight = within(new Quotas(100, 150, 1, 1 << 20));
        String id = open(tight, Upload.Mode.APPEND).id();
        String ninety = "note\n" + "x".repeat(84) + "\n";
        assertThatThrownBy(() -> open(tight, Upload.Mode.APPEND)).hasMessageContaining("push.max-uploads-per-user");
        assertThatThrownBy(() -> tight.admit(ana, id, "notes", "1", 101))
                .hasMessageContaining("100B, by rekindle.datasets.push.max-file-size");
        send(tight, id, "notes", "1", ninety);
        send(tight, id, "notes", "1", ninety);
        assertThatThrownBy(() -> tight.admit(ana, id, "notes", "2", 90)).hasMessageContaining("push.max-per-user");
        tight.publish(ana, id, 1);

        long stored = rig.manifest(dataset).bytes();
        Uploads full = within(new Quotas(100, 150, 1, stored + 1));
        String more = open(full, Upload.Mode.APPEND).id();
        assertThatThrownBy(() -> send(full, more, "notes", "1", ninety))
                .hasMessageContaining("rekindle.datasets.quota");
        assertThat(rig.store.list(rig.datasets.head(dataset).id())).hasSize(2);
    }

    private Uploads within(Quotas quotas) {
        return new Uploads(rig.database, rig.datasets, quotas, Duration.ofHours(2));
    }

    private Upload open(Uploads process, Upload.Mode mode) {
        return process.open(ana, dataset, new Uploads.Wish(mode, List.of(), false, 0, null));
    }

    private Chunk send(Uploads process, String id, String table, String name, String csv) {
        Path file =
                Unchecked.get(() -> Files.writeString(process.datasets.disk().newPath(), csv));
        Uploads.Slot slot = process.admit(ana, id, table, name, csv.length());
        return process.add(
                ana,
                slot,
                new Uploads.Received(file, csv.length(), csv),
                CSV.withFile(name + ".csv"),
                new Cancellation());
    }

    private static <T> List<T> together(List<Uploads> processes, Function<Uploads, T> work) {
        return processes.stream()
                .map(process ->
                        CompletableFuture.supplyAsync(() -> work.apply(process), task -> Threads.start("pusher", task)))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
