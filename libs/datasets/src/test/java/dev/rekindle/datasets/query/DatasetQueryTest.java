package dev.rekindle.datasets.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.datasets.DataFile;
import dev.rekindle.datasets.Publication;
import dev.rekindle.datasets.PublishLog;
import dev.rekindle.datasets.Rig;
import dev.rekindle.datasets.Table;
import dev.rekindle.datasets.Upkeep;
import dev.rekindle.sources.ManagedSource;
import dev.rekindle.sources.SourceSettings;
import dev.rekindle.sources.jdbc.JdbcSource;
import dev.rekindle.sources.wire.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DatasetQueryTest {
    private static final TableShape SALES =
            Rig.shape(List.of("Id"), "Id:bigint", "Region:text", "amount:decimal(9,2)", "day:date");
    private static final Restrictions NORTH = Restrictions.of(
            Map.of(new TableName("public", "sales"), new TableRule("region = 'north'", Map.of(), Set.of("day"))));

    private final Rig rig;
    private String name = "";
    private ManagedSource source;

    private record Reply(Cacheability cacheability, List<String> rows) {}

    DatasetQueryTest(@TempDir Path directory) {
        rig = new Rig(directory);
    }

    @BeforeEach
    void publish() {
        name = rig.newDataset();
        rig.publish(name, next -> next.replace("Sales", sales(next, 0, 10).plus(sales(next, 10, 20))));
        Address address = Address.parse("duckdb:unused");
        source = new JdbcSource(
                new SourceSettings(
                        name,
                        address,
                        address,
                        Duration.ofSeconds(2),
                        Duration.ofMinutes(1),
                        1 << 20,
                        SourceSettings.Pool.DEFAULT),
                Dialect.DUCKDB,
                new DatasetProduct(() -> rig.datasets, Map.of("later", SALES), 128L << 20));
    }

    @AfterEach
    void closeSource() {
        source.close();
    }

    @AfterAll
    void close() {
        rig.close();
    }

    @Test
    void tablesAreThereForQueriesAndForTheCatalog() {
        assertThat(ask("select count(*), sum(amount), max(day) from sales").rows())
                .containsExactly("20|285.00|2030-01-20");
        assertThat(ask("select count(*) from main.later").rows()).containsExactly("0");
        assertThat(ask("select table_name from information_schema.tables order by 1")
                        .rows())
                .containsExactly("Sales", "later");
        assertThat(ask("show tables").rows()).containsExactlyInAnyOrder("Sales", "later");
        assertThat(ask("select count(*) from sales a, range(3) where a.id in (select id + 15 from sales where id < 2)")
                        .rows())
                .containsExactly("6");
        assertThatThrownBy(() -> ask("select * from sale")).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> ask("select from where")).hasMessageContaining("syntax error");
    }

    @Test
    void rulesHold() {
        assertThat(restricted("select count(*), min(region), max(region) from sales"))
                .containsExactly("10|north|north");
        assertThat(restricted("select * from memory.main.sales where id = 12")).containsExactly("12|north|18.00");
        assertThatThrownBy(() -> restricted("select day from sales")).hasMessageContaining("day");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from read_parquet('%s')",
                "select * from '%s'",
                "select * from \"%s\"",
                "with \"%1$s\" as (select * from \"%1$s\") select * from \"%1$s\"",
                "select (select count(*) from system.main.parquet_metadata('%s'))",
                "select * from query('select * from ''%s''')",
                "select * from query_table('%s')",
                "select * from glob('%s')",
                "select json_serialize_plan('select * from ''%s''')",
                "describe '%s'",
                "explain analyze select * from '%s'",
                "select * from read_text('pom.xml')",
                "select * from 'rows.csv'",
                "load json",
                "install httpfs",
                "attach 'other.db'",
                "copy (select 1) to '%s'",
                "pragma database_list"
            })
    void nobodysSqlReadsAFile(String form) {
        DataFile file = rig.manifest(name).table("sales").orElseThrow().files().get(0);
        String path = rig.datasets.folderOf(file.name()).toString();
        String sql =
                form.formatted(form.contains("\"%") ? path : path.replace("'", form.contains("''") ? "''''" : "''"));
        Set<ErrorCode> refusals = Set.of(
                ErrorCode.ACCESS_DENIED, ErrorCode.UNSUPPORTED, ErrorCode.WRITE_REFUSED, ErrorCode.QUERY_REJECTED);

        assertThatThrownBy(() -> ask(sql)).isInstanceOfSatisfying(RekindleException.class, e -> {
            assertThat(e.code()).isIn(refusals);
            assertThat(e.getMessage()).doesNotContain("syntax error");
        });
        assertThatThrownBy(() -> restricted(sql))
                .isInstanceOfSatisfying(
                        RekindleException.class, e -> assertThat(e.code()).isIn(refusals));
    }

    @Test
    void aQueryOpensOnlyTheFilesThatItsFootprintMeets() throws IOException {
        DataFile first = rig.manifest(name).table("sales").orElseThrow().files().get(0);
        Files.delete(rig.datasets.folderOf(first.name()));

        assertThat(ask("select count(*) from sales where ID >= 10").rows()).containsExactly("10");
        assertThat(ask("select count(*) from sales where day > date '2031-01-01'")
                        .rows())
                .containsExactly("0");
        assertThatThrownBy(() -> ask("select count(*) from sales"))
                .hasMessage("One of the dataset's files is missing or damaged.");
    }

    @Test
    void eachPublishIsReportedWithItsRangesWhoeverMadeIt() {
        PublishLog log = new PublishLog(rig.another(rig.store, 0), name);
        assertThat(log.next()).contains(List.of());
        TableRead early = read("select sum(amount) from sales where id < 10");
        TableRead late = read("select sum(amount) from sales where day >= date '2030-01-19'");

        rig.publish(name, next -> next.upsert("sales", sales(next, 19, 21)));
        rig.publish(name, next -> next.mark("only", "a mark"));

        List<TableChanges> changes = log.next().orElseThrow().stream()
                .flatMap(publish -> publish.changes().stream())
                .toList();
        assertThat(changes).anyMatch(late::mayBeAffectedBy).noneMatch(early::mayBeAffectedBy);
        assertThat(log.next()).contains(List.of());

        rig.publish(name, next -> next.append("later", sales(next, 0, 1)));
        assertThat(log.next()).isEmpty();
        rig.publish(name, next -> next.append("later", sales(next, 1, 2)));
        rig.publish(name, next -> next.append("later", sales(next, 2, 3)));
        rig.age(1);
        new Upkeep(rig.datasets).sweep(rig.datasets.head(name).id());
        assertThat(log.next()).isEmpty();
    }

    private static Table sales(Publication next, int from, int to) {
        return next.stage(SALES, """
                SELECT i AS id, if(i %% 2 = 0, 'north', 'south') AS region, i * 1.5 AS amount, date '2030-01-01' + i::int AS day
                FROM range(%d, %d) t(i)""".formatted(from, to));
    }

    private TableRead read(String sql) {
        return Iterables.getOnlyElement(
                ((Cacheability.Cacheable) ask(sql).cacheability()).footprint().reads());
    }

    private Reply ask(String sql) {
        return run(new Query(name, sql, List.of(), Map.of()));
    }

    private List<String> restricted(String sql) {
        return run(joined(source.screen(new Query(name, sql, List.of(), Map.of()), NORTH, new Cancellation()))
                        .query())
                .rows();
    }

    private Reply run(Query query) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        joined(source.run(query, Source.Lane.READER, new Cancellation(), execution -> {
            Cacheability cacheability = execution.cacheability();
            execution.start();
            List<String> rows = new ArrayList<>();
            for (Rows part = execution.next(); part != null; part = execution.next()) {
                for (Rows.Cursor row = part.cursor(); row.next(); ) {
                    rows.add(IntStream.range(0, row.cells()).mapToObj(row::text).collect(Collectors.joining("|")));
                }
            }
            reply.complete(new Reply(cacheability, rows));
        }));
        return reply.join();
    }

    private static <T> T joined(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw RekindleException.of(e);
        }
    }
}
