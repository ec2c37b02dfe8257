package dev.rekindle.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Question;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EntitlementsTest extends OnCluster {
    /** All that nodes ask of the repository when nothing happens: their leases, and the outbox. */
    private static final String HOUSEKEEPING = "rekindle_(nodes|repository|revisions)";

    @Test
    void aThousandUsersWithTenEntitlementsCostTenQueries() {
        POSTGRES.execute("create table entitled as select n % 10 as store, n as amount from generate_series(0, 99) n");
        List<String> names =
                IntStream.range(0, 1_000).mapToObj(n -> "entitled-" + n).toList();
        StringBuilder yaml = new StringBuilder("""
                {kind: Grant, name: entitled, on: Source/lenient, to: {groups: entitled}, access: read-only}
                ---
                {kind: Rule, name: entitled, source: lenient, table: entitled, to: {groups: entitled}, filter: "store in (:store)"}
                """);
        for (int n = 0; n < names.size(); n++) {
            yaml.append("---\n{kind: User, name: %s, groups: [entitled, team-%d], attributes: {store: %d}}\n"
                    .formatted(names.get(n), n, n % 10));
        }
        FIRST.apply(yaml.toString());
        List<Endpoint> users = FIRST.as(names);
        Question question = Question.of("select sum(amount) from entitled").to(Cluster.LENIENT_SOURCE);
        FIRST.awaitHit(Question.of("select 1").to(Cluster.LENIENT_SOURCE).strict(true));

        askAll(users, question);
        assertThat(POSTGRES.calls("sum\\s*\\(.*entitled")).isEqualTo(10);

        for (Endpoint node : NODES) {
            users.subList(0, 10).forEach(user -> new Endpoint(node.port(), user.token()).awaitHit(question));
        }
        long before = repositoryCalls();
        long leases = CLUSTER.repository().calls(HOUSEKEEPING);
        long catalogReads = POSTGRES.calls("savepoint");
        assertThat(askAll(users, question)).allMatch(Answer::isHit);
        assertThat(POSTGRES.calls("sum\\s*\\(.*entitled")).isEqualTo(10);
        assertThat(POSTGRES.calls("savepoint")).isEqualTo(catalogReads);
        assertThat(repositoryCalls()).isEqualTo(before);
        assertThat(CLUSTER.repository().calls(HOUSEKEEPING) - leases).isLessThan(users.size());
    }

    /** Each entitlement is asked for on both nodes. */
    private static List<Answer> askAll(List<Endpoint> users, Question question) {
        return IntStream.range(0, users.size())
                .parallel()
                .mapToObj(n -> {
                    Answer answer = new Endpoint(
                                    NODES.get(n / 10 % 2).port(), users.get(n).token())
                            .ask(question);
                    assertThat(answer.outcome()).isEqualTo(Counter.rows(450 + 10 * (n % 10)));
                    return answer;
                })
                .toList();
    }

    private static long repositoryCalls() {
        return CLUSTER.repository().calls("rekindle_(entities|deletions)");
    }
}
