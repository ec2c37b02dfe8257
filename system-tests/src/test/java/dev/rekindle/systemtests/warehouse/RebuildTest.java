package dev.rekindle.systemtests.warehouse;

import static dev.rekindle.systemtests.warehouse.Warehouse.ENDPOINT;
import static dev.rekindle.systemtests.warehouse.Warehouse.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Judge;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Readers;
import dev.rekindle.testkit.Sql;
import io.restassured.response.Response;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Models are built with dbt's own statements. The server never breaks a deadlock, so a build that Rekindle held up would fail. */
class RebuildTest {
    private static final int BUILDS = 4;
    private static final String PATIENT = "set local lock_timeout = '30s'; ";
    private static final String SWAP = """
            create table {m}__dbt_tmp as select n as id, n % 3 as store, n * {build} as amount from generate_series(1, 30) n;
            alter table {m} rename to {m}__dbt_backup;
            alter table {m}__dbt_tmp rename to {m};""";
    private static final String POST_HOOK =
            "alter table {m} replica identity full; alter publication marts add table {m};";
    private static final String DROP_BACKUP = "drop table if exists {m}__dbt_backup cascade";
    private static final String VIEW = """
            create view {m}_totals__dbt_tmp as select store, sum(amount) as amount from {m} group by store;
            alter view {m}_totals__dbt_tmp rename to {m}_totals""";
    private static final String INCREMENT = """
            create temporary table {m}__increment on commit drop as
              select n as id, n % 3 as store, n + {build} as amount from generate_series(25, 35) n;
            delete from {m} where id in (select id from {m}__increment);
            insert into {m} select * from {m}__increment""";

    @ParameterizedTest
    @ValueSource(strings = {"shop", "published"})
    void nothingIsStaleWhileModelsAreRebuiltUnderLoad(String source) {
        String model = create("sales_" + source);
        List<Question> questions = Stream.of(
                        "select sum(amount) from {m}",
                        "select count(*), sum(amount) from {m} where store = 1",
                        "select * from {m}_totals order by store",
                        "select sum(amount) from {m} m join {m}_stores s on s.id = m.store where s.region = 'north'")
                .map(sql -> Question.of(sql.replace("{m}", model)).to(source))
                .toList();
        try (Judge judge = new Judge(POSTGRES, Warehouse.BOUND, questions);
                Readers readers = Readers.start(List.of(ENDPOINT), questions, 0)) {
            List<Answer> hits = new ArrayList<>();
            for (int build = 2; build <= BUILDS; build++) {
                for (List<String> run : List.of(List.of(SWAP + POST_HOOK, DROP_BACKUP, VIEW), List.of(INCREMENT))) {
                    for (String transaction : run) {
                        judge.commit(sql(transaction, model, build));
                    }
                    questions.forEach(question -> hits.add(ENDPOINT.awaitHit(question.strict(true))));
                }
            }
            readers.close();

            assertThat(judge.violations(hits)).isEmpty();
            assertThat(judge.violations(readers.answers())).isEmpty();
            assertThat(readers.answers())
                    .anyMatch(Answer::isHit)
                    .noneMatch(answer -> answer.outcome() instanceof Outcome.Failure);
        }
    }

    @Test
    void aTableThatIsRebuiltOutsideThePublicationIsNoticed() {
        String model = create("dropped_out");
        Question total = Question.of("select sum(amount) from " + model).to("published");
        ENDPOINT.awaitHit(total);
        try (Judge judge = new Judge(POSTGRES, Warehouse.BOUND, List.of(total));
                Readers readers = Readers.start(List.of(ENDPOINT), List.of(total), 0)) {
            judge.commit(sql(SWAP, model, 2));
            judge.commit(sql(DROP_BACKUP, model, 2));
            Response uncached = Warehouse.query(total.strict(true));
            assertThat(uncached.header("Cache-Status")).contains("detail=untracked-relation");
            assertThat(uncached.header("Rekindle-Explanation"))
                    .contains("ALTER PUBLICATION marts ADD TABLE public." + model);

            judge.commit(sql(INCREMENT, model, 3));
            Answer unpublished = ENDPOINT.ask(total.strict(true));
            judge.commit(sql(POST_HOOK, model, 3));
            Answer published = ENDPOINT.awaitHit(total);
            readers.close();

            assertThat(judge.violations(List.of(unpublished, published))).isEmpty();
            assertThat(judge.violations(readers.answers())).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop", "published"})
    void warmingGivesWayToTheRenameAndItsReaderIsAnswered(String source) throws SQLException {
        String model = create("warmed_" + source);
        Question total = Question.of("select sum(amount) from {m}, {m}_stores s where s.id = 1".replace("{m}", model))
                .to(source);
        ENDPOINT.awaitHit(total);
        try (Connection obstacle = POSTGRES.begin()) {
            // Warming takes its lock on the model, and then gets no further.
            Sql.execute(obstacle, "lock table " + model + "_stores");
            for (int read = 0; read < 5; read++) {
                ENDPOINT.awaitHit(total);
            }
            POSTGRES.execute(sql(INCREMENT, model, 2));
            Patience.until(
                    "warming holds the model",
                    () -> POSTGRES.number(
                                    "select count(*) from pg_locks where relation = '%s'::regclass".formatted(model))
                            > 0);
            CompletableFuture<Answer> reader = CompletableFuture.supplyAsync(
                    () -> ENDPOINT.ask(total.strict(true)), task -> new Thread(task).start());

            POSTGRES.execute(sql(SWAP + POST_HOOK, model, 3));
            obstacle.rollback();

            assertThat(reader.join().outcome()).isEqualTo(new Outcome.Rows("[[1395]]"));
        }
        ENDPOINT.awaitHit(total);
    }

    @ParameterizedTest
    @ValueSource(ints = {Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_REPEATABLE_READ})
    void aClientsIdleTransactionHoldsNoLock(int isolation) throws SQLException {
        String model = create("pinned_" + isolation);
        try (Connection client = Warehouse.connect("published")) {
            client.setAutoCommit(false);
            client.setTransactionIsolation(isolation);
            assertThat(Sql.number(client, "select sum(amount) from " + model + "_totals"))
                    .isEqualTo(465);

            POSTGRES.execute(sql(SWAP + DROP_BACKUP, model, 2));
        }
    }

    @Test
    void aDefinitionCanNameAnotherPublicationWhileItRuns() {
        Question total =
                Question.of("select sum(amount) from " + create("moved")).to("published");
        ENDPOINT.awaitHit(total);
        try {
            ENDPOINT.apply("{kind: Source, name: published, publication: Later}");
            assertThat(Warehouse.query(total).header("Rekindle-Explanation")).contains("Later", "does not exist");

            POSTGRES.execute("create publication \"Later\" for table moved");
            ENDPOINT.awaitHit(total);
            POSTGRES.execute("delete from moved where id > 1");
            assertThat(ENDPOINT.awaitHit(total.strict(true)).outcome()).isEqualTo(new Outcome.Rows("[[1]]"));
            assertThatThrownBy(() -> ENDPOINT.apply(
                            "{kind: Source, name: published, publication: %s}".formatted("p".repeat(64))))
                    .hasMessageContaining("up to 63 bytes");
        } finally {
            ENDPOINT.delete("Source", "published");
        }
    }

    private static String create(String model) {
        POSTGRES.execute(sql("""
                create table {m} as select n as id, n % 3 as store, n as amount from generate_series(1, 30) n;
                create table {m}_stores (id int primary key, region text);
                insert into {m}_stores values (0, 'south'), (1, 'north'), (2, 'north');
                alter publication marts add table {m}_stores;""" + POST_HOOK + VIEW, model, 1));
        return model;
    }

    private static String sql(String template, String model, int build) {
        return PATIENT + template.replace("{m}", model).replace("{build}", Integer.toString(build));
    }
}
