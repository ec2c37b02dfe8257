package dev.rekindle.testkit.chaos;

import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Fleet;
import dev.rekindle.testkit.Judge;
import dev.rekindle.testkit.Loop;
import dev.rekindle.testkit.Oracle;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Unchecked;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** The questions, and the writes and revocations that keep changing their answers. */
final class Workload implements AutoCloseable {
    private static final int ACCOUNTS = 16;
    private static final int REGIONS = 4;
    private static final String SCHEMA = """
            create table accounts (id int primary key, region text, n bigint);
            insert into accounts select id, 'r' || id % 4, 0 from generate_series(0, 15) id;
            create table regions as select 'r' || id as region, id / 2 as half from generate_series(0, 3) id;
            create table staff as select id, 'r' || id % 4 as region from generate_series(0, 11) id;
            create table payroll as table staff;
            create table bonuses as table staff;
            create table entitlements as select 'clerk'::name as who, 'r0' as region;
            alter table payroll enable row level security;
            create policy entitled on payroll using (region in (select region from entitlements where who = current_user));
            grant select on payroll, entitlements, bonuses to clerk;
            create table probe as select 0 as n""";
    private static final Question PAYROLL =
            Question.of("select id, region from payroll order by id").with("role", "clerk");
    private static final Question BONUSES =
            Question.of("select id from bonuses order by id").with("role", "clerk");
    private static final Question TOTAL = Question.of("select sum(n) as n, count(*) from accounts where region = 'r0'");
    private static final Question JOINED =
            Question.of("select max(n) as n from accounts join regions using (region) where half = 1");

    /** Longer than the bound, or an answer under the old rights could never be told from one under the next. */
    private static final Duration SOURCE_RIGHTS_LAST = Duration.ofMillis(3_500);

    final Judge judge;

    private final List<Ask> usual = new ArrayList<>();
    private final List<Ask> costly = new ArrayList<>();
    private final List<Loop> loops = new ArrayList<>();
    private final LongAdder revocations = new LongAdder();
    private final AtomicLong writes = new AtomicLong();
    /** Odd while one is under way. */
    private final AtomicLong viewerChanges = new AtomicLong();

    private int sourceRights;

    Workload(Fleet fleet, SplittableRandom seeds) {
        Postgres source = fleet.source();
        source.executeAsSuperuser("create role clerk; grant clerk to app");
        source.execute(SCHEMA);
        List<Question> questions = new ArrayList<>(List.of(PAYROLL, BONUSES, TOTAL, JOINED));
        for (int id = 0; id < ACCOUNTS; id++) {
            questions.add(Question.of("select n, region from accounts where id = " + id));
        }
        judge = new Judge(source, Cluster.BOUND, questions);

        Endpoint admin = fleet.endpoints().get(0);
        for (Question question : questions) {
            boolean guarded = question.equals(PAYROLL) || question.equals(BONUSES);
            (Set.of(BONUSES, TOTAL, JOINED).contains(question) ? costly : usual)
                    .add(new Ask(question, admin.token(), null, guarded));
        }
        admin.apply(Viewer.RULES);
        List<Outcome> rowsByRegion = staffByRegion(source);
        List<Viewer> viewers = Stream.of("viewer-1", "viewer-2", "viewer-3")
                .map(name -> new Viewer(name, fleet.endpoints(), rowsByRegion))
                .toList();
        viewers.forEach(viewer -> usual.add(new Ask(Viewer.QUESTION, viewer.token(), viewer, true)));

        SplittableRandom forWrites = seeds.split();
        SplittableRandom forViewers = seeds.split();
        loops.add(Loop.start(Duration.ofMillis(400), () -> write(forWrites)));
        loops.add(Loop.start(SOURCE_RIGHTS_LAST, this::changeSourceRights));
        loops.add(Loop.start(Duration.ofMillis(1_500), () -> {
            viewerChanges.incrementAndGet();
            viewers.get(forViewers.nextInt(viewers.size())).change(forViewers);
            viewerChanges.incrementAndGet();
            revocations.increment();
        }));
    }

    /** Those that can be answered without the source, most of the time. */
    List<Ask> usual() {
        return List.copyOf(usual);
    }

    /** The usual ones first, then those that are often dropped or refused, and then all of those strictly. */
    List<Ask> all() {
        List<Ask> all = new ArrayList<>(usual);
        all.addAll(costly);
        all.addAll(all.stream().map(Ask::strictly).toList());
        return all;
    }

    /** Waits for any change of rights that is under way, so that the record covers every answer so far. */
    void awaitChanges() {
        long begun = viewerChanges.get();
        Patience.until("the change has returned", () -> begun % 2 == 0 || viewerChanges.get() > begun);
    }

    long writes() {
        return writes.get();
    }

    long revocations() {
        return revocations.sum();
    }

    @Override
    public void close() {
        loops.forEach(Loop::close);
        judge.close();
    }

    /** No value is written twice, so an old answer cannot pass for a new one. Low ids are written most. */
    private void write(SplittableRandom random) {
        long value = writes.incrementAndGet();
        int id = Math.min(random.nextInt(ACCOUNTS), random.nextInt(ACCOUNTS));
        String region = "'r" + random.nextInt(REGIONS) + "'";
        judge.commit(
                switch (random.nextInt(10)) {
                    case 0 -> "update accounts set n = %s, region = %s where id = %s".formatted(value, region, id);
                    case 1 ->
                        "delete from accounts where id = %s; insert into accounts values (%s, %s, %s)"
                                .formatted(id, id, region, value);
                    default -> "update accounts set n = %s where id = %s".formatted(value, id);
                });
    }

    private void changeSourceRights() {
        sourceRights++;
        judge.commit("update entitlements set region = 'r%s'; %s clerk"
                .formatted(
                        sourceRights % REGIONS,
                        sourceRights % 2 == 0 ? "revoke select on bonuses from" : "grant select on bonuses to"));
        revocations.increment();
    }

    private static List<Outcome> staffByRegion(Postgres source) {
        return Unchecked.get(() -> {
            List<Outcome> rows = new ArrayList<>();
            try (Connection connection = source.begin()) {
                for (int region = 0; region < REGIONS; region++) {
                    rows.add(Oracle.ask(
                            connection,
                            Question.of("select id, region from staff where region = 'r" + region + "' order by id")));
                }
            }
            return rows;
        });
    }
}
