package dev.rekindle.systemtests.cluster;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Judge;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Readers;
import dev.rekindle.testkit.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;

/**
 * A run of random writes and DDL under concurrent readers. The seed fixes the changes and each reader's questions, but
 * not how they interleave. Changes are paced by answers, so that a slow machine sees as many hits as a fast one.
 */
record Mix(List<Answer> answers, List<Judge.Violation> violations) {
    private static final int ANSWERS_PER_CHANGE = 12;

    static Mix run(Postgres postgres, List<Endpoint> nodes, long seed, int changes) throws SQLException {
        Random random = new Random(seed);
        Shop shop = new Shop(postgres, random);
        try (Judge judge = new Judge(postgres, Cluster.BOUND, shop.questions());
                Connection slowWriter = postgres.begin()) {
            Readers readers = Readers.start(nodes, judge.questions(), seed);
            try (readers) {
                for (int change = 0; change < changes; change++) {
                    int dice = random.nextInt(10);
                    if (dice < 3) {
                        awaitOlderSnapshots(postgres);
                        judge.commit(shop.nextDefinition());
                    } else if (dice < 5) {
                        // Commits out of order, with fills in between whose snapshots hold it as in progress.
                        String insert = shop.nextInsert();
                        Sql.execute(slowWriter, insert);
                        judge.commit(shop.nextWrite());
                        awaitAnswers(readers);
                        judge.commit(insert, slowWriter);
                    } else {
                        judge.commit(shop.nextWrite());
                    }
                    awaitAnswers(readers);
                }
            }
            return new Mix(readers.answers(), judge.violations(readers.answers()));
        }
    }

    private static void awaitAnswers(Readers readers) {
        int wanted = readers.answers().size() + ANSWERS_PER_CHANGE;
        Patience.until("the nodes go on answering", () -> readers.answers().size() >= wanted);
    }

    /**
     * PostgreSQL may apply new definitions to an older snapshot's rows. That answer is the source's own, yet matches no
     * one state, so a definition changes only after the queries that began before the last write have ended.
     */
    private static void awaitOlderSnapshots(Postgres postgres) {
        String older =
                """
                SELECT count(*) FROM pg_stat_activity
                WHERE backend_type = 'client backend' AND backend_xmin IS NOT NULL AND xact_start < %s
                """.formatted(Sql.literal(postgres.query("SELECT now()").get(0).get(0)));
        Patience.until("earlier queries have ended", () -> postgres.number(older) == 0);
    }
}
