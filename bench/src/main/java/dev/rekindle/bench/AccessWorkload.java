package dev.rekindle.bench;

import com.google.common.collect.Lists;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A large organisation's definitions. Each user is in the staff, and in a team within one of a hundred departments. A
 * department has nine rules on a table of its own, and a hundred more apply to all staff.
 */
final class AccessWorkload {
    static final int USERS = 100_000;
    private static final int REGIONS = 10;
    static final Question QUESTION =
            Question.of("select region, sum(amount), max(card) from sales group by region order by region limit 1");

    private static final int DEPARTMENTS = 100;
    private static final int TEAMS = 900;
    private static final int FOLDERS = 1_000;
    private static final int QUERIES = 3_000;
    private static final int DASHBOARDS = 1_000;
    private static final int GRANTS = 3_999;
    private static final int BATCH = 10_000;

    private AccessWorkload() {}

    static void createTables(Postgres postgres) {
        postgres.execute("""
                create table sales as
                select 'region-' || n % 10 as region, n as amount, (1000 + n % 9000)::text as card, n as cost
                from generate_series(1, 10000) n""");
        postgres.execute(each(DEPARTMENTS, "create table ledger_%d (like sales)"::formatted)
                .collect(Collectors.joining(";")));
    }

    static String user(int number) {
        return "user-" + number;
    }

    /** In files that can be applied one after another. */
    static List<String> files() {
        List<String> definitions =
                Stream.of(users(), entities(), rules()).flatMap(part -> part).toList();
        return Lists.partition(definitions, BATCH).stream()
                .map(batch -> String.join("\n---\n", batch))
                .toList();
    }

    private static Stream<String> users() {
        return each(
                USERS,
                n -> "{kind: User, name: %s, groups: [staff, team-%d], attributes: {region: region-%d}}"
                        .formatted(user(n), n % TEAMS, n % REGIONS));
    }

    /** Ten thousand of them. */
    private static Stream<String> entities() {
        return Stream.of(
                        each(DEPARTMENTS, "{kind: Group, name: department-%d}"::formatted),
                        each(
                                TEAMS,
                                n -> "{kind: Group, name: team-%d, groups: department-%d}"
                                        .formatted(n, n % DEPARTMENTS)),
                        each(
                                FOLDERS,
                                n -> "{kind: Folder, name: folder-%d%s}"
                                        .formatted(n, n == 0 ? "" : ", folder: folder-" + n / 10)),
                        each(QUERIES, n -> """
                                {kind: Query, name: query-%d, folder: folder-%d, source: shop, parameters: {least: {type: integer}},
                                 sql: "select count(*) + %1$d from sales where amount >= :least"}""".formatted(n, n % FOLDERS)),
                        each(
                                DASHBOARDS,
                                n ->
                                        "{kind: Dashboard, name: board-%d, folder: folder-%1$d, tiles: [{query: query-%1$d}, {query: query-%d}]}"
                                                .formatted(n, n + DASHBOARDS)),
                        each(
                                GRANTS,
                                n ->
                                        "{kind: Grant, name: grant-%d, on: Folder/folder-%d, to: {groups: team-%d}, access: read-only}"
                                                .formatted(n, n % FOLDERS, n % TEAMS)),
                        Stream.of("{kind: Grant, name: sql, on: Source/shop, to: {groups: staff}, access: read-only}"))
                .flatMap(part -> part);
    }

    /** A thousand of them. */
    private static Stream<String> rules() {
        String rule = "{kind: Rule, name: %s, source: shop, table: %s, to: {groups: %s}, %s}";
        String ownRegion = "filter: 'region in (:region)', masks: {card: 'right(card, 4)'}, hide: cost";
        return Stream.concat(
                each(
                        DEPARTMENTS,
                        n -> rule.formatted("all-" + n, n == 0 ? "sales" : "ledger_" + n, "staff", ownRegion)),
                each(
                        TEAMS,
                        n -> rule.formatted(
                                "some-" + n,
                                "ledger_" + n % DEPARTMENTS,
                                "department-" + n % DEPARTMENTS,
                                "filter: amount = " + n)));
    }

    private static Stream<String> each(int count, IntFunction<String> definition) {
        return IntStream.range(0, count).mapToObj(definition);
    }
}
