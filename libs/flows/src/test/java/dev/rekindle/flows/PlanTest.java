package dev.rekindle.flows;

import static dev.rekindle.flows.Yard.POSTGRES;
import static dev.rekindle.flows.Yard.YARD;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.rekindle.catalog.jobs.Run;
import dev.rekindle.core.Cancellation;
import dev.rekindle.flows.LoadRecord.State;
import dev.rekindle.flows.plan.Graph;
import dev.rekindle.flows.plan.Scheduler;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void theLongestPathGoesFirstAndACycleIsNamed() {
        Graph graph = new Graph(Map.of("a", Set.of(), "b", Set.of(), "c", Set.of("b", "c", "unlisted"), "d", Set.of()));
        Map<String, Long> costs = Map.of("a", 5L, "b", 1L, "c", 9L, "d", 7L);
        List<String> order = new CopyOnWriteArrayList<>();
        Scheduler.Work work = new Scheduler.Work() {
            @Override
            public boolean load(String flow) {
                return order.add(flow);
            }

            @Override
            public void skip(String flow, String failedDependency) {}
        };
        assertThat(Scheduler.run(
                        graph,
                        new Scheduler.Options(1, false, flow -> costs.getOrDefault(flow, 0L)),
                        work,
                        new Cancellation()))
                .isEmpty();
        assertThat(order).containsExactly("b", "c", "d", "a");
        assertThatThrownBy(() -> new Graph(Map.of("a", Set.of("x"), "x", Set.of("y"), "y", Set.of("x"))))
                .hasMessageEndingWith("x -> y -> x.");
    }

    @Test
    void aFailureSkipsItsDependentsAndARetryMakesOnlyThose() {
        POSTGRES.execute("create table divisor as select 0 d");
        YARD.apply("{kind: Folder, name: etl}");
        YARD.flow("p_fine", "shop", "lake", "select 1 v", "folder: etl");
        YARD.flow("p_first", "shop", "mart", "select 6 / d v from divisor", "folder: etl");
        YARD.flow("p_second", "shop", "lake", "select v + 1 v from p_first", "folder: etl");
        YARD.flow(
                "p_third",
                "lake",
                "lake",
                "select * exclude (v), v from (select p_second.v, 0 p_third from p_second, p_fine)",
                "folder: etl");
        YARD.flow("p_left_out", "shop", "lake", "select 1", "folder: etl");
        Run failed = run("etl", "include: Folder/etl, exclude: Flow/p_left_out");
        assertThat(states(failed))
                .isEqualTo(Map.of(
                        "p_fine",
                        State.SUCCEEDED,
                        "p_first",
                        State.FAILED,
                        "p_second",
                        State.SKIPPED,
                        "p_third",
                        State.SKIPPED));
        POSTGRES.execute("update divisor set d = 2");
        Run retried = YARD.await(YARD.start(PlanJob.NAME, PlanJob.retrying(failed)));
        assertThat(retried.outcome()).isEqualTo("Loaded 3 of 3 flows.");
        assertThat(YARD.ask("lake", "select v from p_third")).containsExactly("4");

        POSTGRES.execute("update divisor set d = 0; create view first_view as table p_first");
        YARD.flow("p_second", "shop", "lake", "select v + 2 v from first_view", "folder: etl");
        assertThat(Itinerary.dryRun(YARD, YARD.database, "etl", new Cancellation()))
                .filteredOn(step -> step.load().name().equals("p_second"))
                .singleElement()
                .satisfies(step -> assertThat(step.after()).containsExactly("p_first"));
        assertThat(states(run("etl", "include: Folder/etl, continueAfterFailedDependency: true")))
                .containsEntry("p_first", State.FAILED);
        assertThat(YARD.ask("lake", "select v from p_third")).containsExactly("5");
    }

    @Test
    void rowsBeforeAnErrorAreKeptOnlyIfAskedAndTheMarkStays() {
        POSTGRES.execute(
                "create table shaky as select i, sign(abs(i - 5)) d, now() - interval '1 day' ts from generate_series(1, 9) i");
        YARD.flow(
                "shaky_copy",
                "shop",
                "lake",
                "select i, ts, 1 / d::int v from shaky where ts > :since",
                "parameters: {since: 'sinceLastUpdate(2020-01-01)'}");
        assertThat(states(run("shaky", "include: Flow/shaky_copy"))).containsEntry("shaky_copy", State.FAILED);
        Run partial = run("shaky", "include: Flow/shaky_copy, keepRowsBeforeError: true");
        assertThat(partial.state()).isEqualTo(Run.State.FAILED);
        assertThat(states(partial)).containsEntry("shaky_copy", State.PARTIAL);
        assertThat(YARD.ask("lake", "select count(*) from shaky_copy")).containsExactly("4");
        POSTGRES.execute("update shaky set d = 1");
        YARD.await(YARD.start(PlanJob.NAME, PlanJob.retrying(partial)));
        assertThat(YARD.ask("lake", "select count(*), sum(i) from shaky_copy")).containsExactly("9|45");
    }

    @Test
    void aCancelledRunPublishesNothingAndOneThatIsTakenOverAfterItsCommitRepeatsNothing() throws SQLException {
        POSTGRES.execute("create table gate as select 1 v");
        YARD.flow("gated", "shop", "lake", "table gate", "mode: append");
        Run first = run("gated", "include: Flow/gated");
        YARD.database.write(
                handle -> handle.execute("UPDATE rekindle_loads SET state = 'RUNNING' WHERE run = ?", first.id())
                        + handle.execute(
                                "UPDATE rekindle_runs SET state = 'WAITING', slot = 'BEGUN', ended = NULL WHERE id = ?",
                                first.id()));
        assertThat(YARD.loadsOf(YARD.await(first)).values())
                .extracting(LoadRecord::outcome)
                .containsExactly("An earlier attempt had loaded it.");
        try (Connection holder = POSTGRES.begin()) {
            Sql.execute(holder, "lock gate");
            Run run = YARD.start(PlanJob.NAME, "gated");
            POSTGRES.awaitBlocked(1);
            YARD.runs.cancel(run.id(), "test");
            holder.rollback();
            assertThat(YARD.await(run).state()).isEqualTo(Run.State.CANCELLED);
        }
        assertThat(YARD.ask("lake", "select count(*) from gated")).containsExactly("1");
    }

    @Test
    void aSummaryIsReadOnlyWhereItHoldsTheAnswer() {
        POSTGRES.execute("""
                create table sold as select (array['n', 'N', null])[i % 3 + 1] region, date '2026-01-01' + i % 40 as day, i * 0.25 amount, i::float8 f
                from generate_series(1, 500) i""");
        Map<String, Boolean> cases = new TreeMap<>(Map.of(
                "select region, sum(amount), count(*) from sold where amount > 1 group by 1", true,
                "select count(*), max(amount) from sold where amount > 1 and region = 'nowhere'", true,
                "select day as d, count(*) from sold where day between '2026-01-05' and '2026-01-09' and amount > 1 group by d",
                        true,
                "select region, sum(amount) from sold group by 1", false,
                "select region, sum(f) from sold where amount > 1 group by 1", false,
                "select count(distinct day) from sold where amount > 1", false,
                "select count(*) from sold where amount > 1 and region > 'a'", false,
                "select region from sold where amount > 1", false));
        YARD.apply("{kind: Folder, name: sums}");
        YARD.flow(
                "a_summary",
                "shop",
                "lake",
                "select region, day, sum(amount) total, count(*) n, max(amount) most, sum(f) fs from sold where amount > 1 group by region, day",
                "folder: sums");
        List<String> queries = List.copyOf(cases.keySet());
        queries.forEach(sql -> YARD.flow("sum_" + queries.indexOf(sql), "shop", "lake", sql, "folder: sums"));
        Map<String, LoadRecord> loads = YARD.loadsOf(run("sums", "include: Folder/sums, readFromSummaries: true"));
        cases.forEach((sql, held) -> {
            String flow = "sum_" + queries.indexOf(sql);
            assertThat(String.valueOf(requireNonNull(loads.get(flow)).outcome()).contains("summary a_summary"))
                    .as(sql)
                    .isEqualTo(held);
            assertThat(YARD.ask("lake", "from " + flow))
                    .as(sql)
                    .containsExactlyInAnyOrderElementsOf(YARD.ask("shop", sql));
        });
    }

    private static Run run(String plan, String fields) {
        YARD.apply("{kind: LoadPlan, name: %s, %s}".formatted(plan, fields));
        return YARD.await(YARD.start(PlanJob.NAME, plan));
    }

    private static Map<String, State> states(Run run) {
        return Map.copyOf(Maps.transformValues(YARD.loadsOf(run), LoadRecord::state));
    }
}
