package dev.rekindle.catalog.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Fault;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.Spec;
import dev.rekindle.catalog.audit.AuditFilter;
import dev.rekindle.catalog.audit.AuditLog;
import dev.rekindle.catalog.audit.AuditRecord;
import dev.rekindle.catalog.audit.AuditTable;
import dev.rekindle.catalog.document.Document;
import dev.rekindle.catalog.document.Documents;
import dev.rekindle.catalog.kinds.Folder;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.SourceSpec;
import dev.rekindle.core.ElapsedTime;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.event.EventSink;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.testkit.Patience;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What holds on either database. Each test has a new repository, and its nodes hear each other's events or none. */
abstract class RepositoryContract {
    private static final Duration LEASE = Duration.ofSeconds(1);
    private static final Entity<SourceSpec> SHOP = Entity.of(
            Kinds.SOURCE,
            "shop",
            parse("{kind: Source, name: shop}", Kinds.SOURCE).spec());

    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private final List<Event> published = new CopyOnWriteArrayList<>();
    private volatile boolean brokerUp = true;

    /** A way to the repository, and how to cut it. */
    record Link(Database database, Runnable cut, Runnable release) {}

    abstract Link connect();

    @AfterEach
    void closeAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    @Test
    void everyNodeHasAChangeWhenItsCallReturns() {
        Database database = link().database();
        StoredDefinitions writer = node(database);
        StoredDefinitions other = node(database);
        List<Long> watched = new CopyOnWriteArrayList<>();
        other.watch(catalog -> watched.add(catalog.revision()));

        put(writer, folder("a", "one"));
        assertThat(other.current().find(Kinds.FOLDER, "a").orElseThrow().version())
                .isEqualTo(1);
        put(writer, folder("a", "one"));
        writer.change("test", catalog -> Change.delete(Kinds.FOLDER.id("a"))).join();
        assertThat(other.current().all(Kinds.FOLDER)).isEmpty();
        assertThat(watched).containsExactly(0L, 1L, 2L);
    }

    @Test
    void writersOnSeveralNodesLoseNoUpdate() {
        Database database = link().database();
        List<StoredDefinitions> nodes = List.of(node(database), node(database), node(database));
        IntStream.range(0, 30)
                .mapToObj(n -> nodes.get(n % 3)
                        .change(
                                "test",
                                latest -> Change.put(folder(
                                        "count",
                                        latest.find(Kinds.FOLDER, "count")
                                                        .map(Entity::description)
                                                        .orElse("") + "x"))))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(nodes)
                .allSatisfy(node -> assertThat(description(node, "count")).hasSize(30));
    }

    @Test
    void anInvalidChangeLeavesNoTrace() {
        Database database = link().database();
        StoredDefinitions node = node(database);
        Entity<?> orphan = parse("{kind: Folder, name: b, folder: missing}", Kinds.FOLDER);
        assertThatThrownBy(() -> node.change("test", latest -> new Change(List.of(folder("a", ""), orphan), List.of()))
                        .join())
                .hasMessageContaining("Folder/b: folder: There is no Folder/missing.");
        assertThat(count(database, "entities") + count(database, "audit")).isZero();
    }

    @Test
    void aFrozenNodeIsOutlastedAndRefusesUntilItHasCaughtUp() {
        Database database = link().database();
        StoredDefinitions writer = node(database);
        Freezer freezer = new Freezer();
        StoredDefinitions frozen = node(database, freezer);
        open.push(freezer::thaw);
        put(writer, folder("a", "granted"));
        freezer.freeze();

        put(writer, folder("a", "revoked"));
        assertThat(description(frozen, "a")).isEqualTo("granted");
        assertUnconfirmed(frozen);
        assertThat(count(database, "nodes WHERE revision < 2")).isZero();

        freezer.thaw();
        Patience.until("it has its lease again", frozen::isConfirmed);
        assertThat(description(frozen, "a")).isEqualTo("revoked");
    }

    @Test
    void aNodeThatIsCutOffRefuses() {
        Link lost = link();
        StoredDefinitions writer = node(link().database());
        StoredDefinitions cutOff = node(lost.database());
        put(writer, folder("a", "granted"));
        lost.cut().run();
        open.push(lost.release()::run);

        put(writer, folder("a", "revoked"));
        assertUnconfirmed(cutOff);
        assertThat(description(cutOff, "a")).isEqualTo("granted");
    }

    @Test
    void aNodeThatStopsGivesUpItsLease() {
        Database database = link().database();
        StoredDefinitions node = node(database);
        node.close();
        Patience.until("its row is gone", () -> count(database, "nodes") == 0);
        assertUnconfirmed(node);
    }

    @Test
    void anEventThatCouldNotBeSentIsSentLater() {
        Database database = link().database();
        brokerUp = false;
        StoredDefinitions node = node(database);
        put(node, folder("a", ""));
        assertThat(count(database, "revisions WHERE NOT published")).isEqualTo(1);

        brokerUp = true;
        put(node, folder("a", ""));
        Patience.until("the outbox is empty", () -> count(database, "revisions WHERE NOT published") == 0);
        assertThat(published).last().hasFieldOrPropertyWithValue("revision", 1L);
    }

    @Test
    void aPurgeOrARereadFindsAnEditThatBypassedRekindle() {
        Database database = link().database();
        StoredDefinitions first = node(database);
        StoredDefinitions second = node(database);
        put(first, folder("a", "one"));
        database.run(
                handle -> handle.execute("UPDATE rekindle_entities SET document = replace(document, 'one', 'two')"));
        first.purge("test").join();
        assertThat(description(second, "a")).isEqualTo("two");

        database.run(handle -> handle.execute("DELETE FROM rekindle_entities"));
        second.hear(new Event.RereadWanted());
        Patience.until(
                "it has reconciled", () -> second.current().all(Kinds.FOLDER).isEmpty());
    }

    @Test
    void aRepositoryRestoredFromABackupIsFollowedBack() {
        Database database = link().database();
        StoredDefinitions node = node(database);
        put(node, folder("lost", ""));
        database.write(handle -> handle.execute("DELETE FROM rekindle_entities")
                + handle.execute("UPDATE rekindle_revisions SET stamp = 7 WHERE revision = 1"));
        Patience.until(
                "it has read it again", () -> node.current().all(Kinds.FOLDER).isEmpty());
    }

    @Test
    void anEntityThatCannotBeReadIsNotSkipped() {
        Database database = link().database();
        database.run(handle -> handle.execute("INSERT INTO rekindle_entities VALUES ('Later', 'a', FALSE, 1, '{}')"));
        StoredDefinitions node = start(database, new ElapsedTime());
        assertUnconfirmed(node);
        assertThatThrownBy(() -> put(node, folder("a", ""))).hasMessageContaining("a Later that this version");
    }

    @Test
    void aRepositoryThatMovesToALaterFormatIsNeitherTrustedNorWritten() {
        Database database = link().database();
        StoredDefinitions node = node(database);
        database.run(handle -> handle.execute("UPDATE rekindle_repository SET format = 2"));
        assertThatThrownBy(() -> put(node, folder("a", ""))).hasMessageContaining("has format 2");
        Patience.until("its lease has run out", () -> !node.isConfirmed());
    }

    @Test
    void aNodeThatHearsOfAnotherRepositoryRefuses() {
        StoredDefinitions node = node(link().database());
        Patience.until("it has announced its own", () -> !published.isEmpty());
        node.hear(new Event.CatalogRevision("another", 0));
        assertUnconfirmed(node);
    }

    @Test
    void aStoredSourceCoversTheConfiguredOneUntilItIsDeleted() {
        StoredDefinitions node = node(link().database());
        put(node, parse("{kind: Source, name: shop, description: stored}", Kinds.SOURCE));
        put(node, parse("{kind: Grant, name: g, on: Source/shop, to: {groups: everyone}, access: deny}", Kinds.GRANT));
        assertThat(node.current().find(SHOP.id()).orElseThrow().version()).isEqualTo(1);
        node.change("test", latest -> Change.delete(SHOP.id())).join();
        assertThat(node.current().find(SHOP.id())).contains(SHOP);
    }

    @Test
    void theAuditLogIsFilteredPagedAndPruned() {
        Database database = link().database();
        put(node(database), folder("a", ""));
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        try (AuditLog log = new AuditLog(database, new AuditLog.Limits(Duration.ofDays(1), 1 << 20))) {
            log.read(read(now.minus(Duration.ofDays(2)), "old"), Dialect.POSTGRESQL);
            log.read(read(now, "an\0a"), Dialect.POSTGRESQL);
            List<AuditTable.Entry> all = log.list(filter(null, null, null)).join();
            assertThat(all).map(entry -> entry.record().action()).containsExactly("hit", "hit", "created");
            assertThat(all.get(0).record())
                    .isEqualTo(new AuditRecord(
                            now, AuditRecord.Type.READ, "bi", "an?a", "hit", "Source/shop", "select ?", 1));
            assertThat(log.list(filter("old", null, null)).join()).containsExactly(all.get(1));
            assertThat(log.list(filter("bi", now, null)).join()).containsExactly(all.get(0));
            assertThat(log.list(filter(null, null, all.get(1).id())).join()).containsExactly(all.get(2));
            log.prune();
            assertThat(log.list(filter(null, null, null)).join()).containsExactly(all.get(0), all.get(2));
        }
    }

    @Test
    void readsAreRefusedOnceTheirRecordsCannotBeQueued() {
        Link link = link();
        try (AuditLog log = new AuditLog(link.database(), new AuditLog.Limits(Duration.ofDays(1), 1_000))) {
            link.cut().run();
            assertThatThrownBy(() -> IntStream.range(0, 10)
                            .forEach(n -> log.read(read(Instant.now(), "ana"), Dialect.POSTGRESQL)))
                    .hasMessageContaining("must be audited");
            link.release().run();
        }
    }

    private static AuditRecord read(Instant time, String assumed) {
        return new AuditRecord(time, AuditRecord.Type.READ, "bi", assumed, "hit", "Source/shop", "select 'secret'", 1);
    }

    private static AuditFilter filter(String principal, Instant since, Long before) {
        return new AuditFilter(null, principal, null, null, since, null, before, 10);
    }

    private Link link() {
        Link link = connect();
        open.push(link.database());
        count(link.database(), "nodes");
        return link;
    }

    private StoredDefinitions node(Database database) {
        return node(database, new ElapsedTime());
    }

    private StoredDefinitions node(Database database, Ticker ticker) {
        StoredDefinitions node = start(database, ticker);
        Patience.until("it has a lease", node::isConfirmed);
        return node;
    }

    /** Events reach no node, so nothing here rests on them. */
    private StoredDefinitions start(Database database, Ticker ticker) {
        EventSink broker = event -> brokerUp && published.add(event)
                ? completedFuture(null)
                : CompletableFuture.failedFuture(new IOException("down"));
        StoredDefinitions node = new StoredDefinitions(
                database, List.of(SHOP), new StoredDefinitions.Timing(LEASE, Duration.ofHours(1)), broker, ticker);
        open.push(node);
        return node.warmed();
    }

    private static void put(StoredDefinitions node, Entity<?> entity) {
        node.change("test", latest -> Change.put(entity)).join();
    }

    private static Entity<Folder> folder(String name, String description) {
        return new Entity<>(Kinds.FOLDER, name, 0, null, description, Properties.NONE, new Folder());
    }

    private static <S extends Spec> Entity<S> parse(String yaml, Kind<S> kind) {
        List<Fault> faults = new ArrayList<>();
        Document document = Documents.read("", yaml.getBytes(UTF_8), faults).get(0);
        return document.entity(kind, document.head(faults).orElseThrow().name(), 0, faults)
                .orElseThrow();
    }

    private static String description(StoredDefinitions node, String folder) {
        return node.current().find(Kinds.FOLDER, folder).orElseThrow().description();
    }

    private static long count(Database database, String rows) {
        return database.run(handle -> handle.select("SELECT count(*) FROM rekindle_" + rows)
                .mapTo(long.class)
                .one());
    }

    private static void assertUnconfirmed(StoredDefinitions node) {
        assertThatThrownBy(node::confirmed)
                .isInstanceOfSatisfying(
                        RekindleException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.RIGHTS_UNCONFIRMED));
    }

    /** Stops a node's renewals just after one has read the clock, as a paused process might be. */
    private static final class Freezer extends Ticker {
        private final Thread test = Thread.currentThread();
        private final CompletableFuture<Void> frozen = new CompletableFuture<>();
        private final CompletableFuture<Void> thawed = new CompletableFuture<>();
        private volatile boolean freezing;

        @Override
        public long read() {
            long now = System.nanoTime();
            if (freezing && Thread.currentThread() != test) {
                frozen.complete(null);
                thawed.join();
            }
            return now;
        }

        void freeze() {
            freezing = true;
            frozen.join();
        }

        void thaw() {
            thawed.complete(null);
        }
    }
}
