package dev.rekindle.systemtests.cluster;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import java.util.concurrent.atomic.AtomicInteger;

/** A table that holds one number, which starts at zero. */
public record Counter(Postgres postgres, String table) {
    private static final AtomicInteger CREATED = new AtomicInteger();

    public static Counter create(Postgres postgres, String purpose) {
        Counter counter = new Counter(postgres, purpose + "_" + CREATED.incrementAndGet());
        postgres.execute("CREATE TABLE %s AS SELECT 0 AS n".formatted(counter.table()));
        return counter;
    }

    public static Outcome rows(int value) {
        return new Outcome.Rows("[[" + value + "]]");
    }

    public Question question() {
        return Question.of("SELECT max(n) AS n FROM " + table);
    }

    Question lenientQuestion() {
        return question().to(Cluster.LENIENT_SOURCE);
    }

    public String increment() {
        return "UPDATE %s SET n = n + 1".formatted(table);
    }

    /** How often Rekindle has put the question to the source. */
    long sourceQueries() {
        return postgres.calls("max\\s*\\(.*\\m" + table + "\\M");
    }

    public void awaitHitOf(int value, Endpoint node) {
        Patience.until(
                "%s serves %d from the cache".formatted(node.url(), value),
                () -> node.ask(question()),
                (Answer answer) -> answer.isHit() && answer.outcome().equals(rows(value)));
    }
}
