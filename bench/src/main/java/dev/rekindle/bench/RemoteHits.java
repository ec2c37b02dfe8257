package dev.rekindle.bench;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Cluster;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Service;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Hits on a node that owns no entries: the first, which fetches the result from another node, and those after it. */
final class RemoteHits {
    private static final int KEYS = 2_000;

    private RemoteHits() {}

    static List<Figure> measure(int seconds) throws IOException {
        try (Cluster cluster = Cluster.start();
                Service guest = cluster.startCacheNode("-Dservice.stores-results=false", "-XX:TieredStopAtLevel=4")) {
            cluster.postgres().execute("create table numbers as select generate_series(1, 100) n");
            Endpoint owner = cluster.endpoints().get(0);
            List<Question> questions = IntStream.range(0, KEYS)
                    .mapToObj(n -> Question.of("select sum(n) + " + n + " from numbers"))
                    .toList();
            guest.endpoint().awaitHit(Question.of("select count(*) from numbers"));
            questions.forEach(owner::ask);
            questions.forEach(owner::awaitHit);
            Samples first = new Samples();
            Samples later = new Samples();
            for (Question question : questions) {
                first.add(millisOfHit(guest.endpoint(), question));
                later.add(millisOfHit(guest.endpoint(), question));
            }
            Wrk.Target target =
                    Wrk.Target.of(guest.endpoint(), List.of(questions.get(0).sql()));
            Wrk.run(target, 32, 2 * seconds);
            return List.of(
                    Figure.of("a node that owns nothing, first hit p50", first.percentile(50), "ms"),
                    Figure.of("  second hit p50", later.percentile(50), "ms"),
                    Figure.of(
                            "  REST from then on", Wrk.run(target, 32, seconds).perSecond(), "/s"));
        }
    }

    private static double millisOfHit(Endpoint endpoint, Question question) {
        Answer answer = endpoint.ask(question);
        if (!answer.isHit()) {
            throw new IllegalStateException("Not a hit: " + answer.cacheStatus());
        }
        return (answer.receivedAt() - answer.sentAt()) / 1e6;
    }
}
