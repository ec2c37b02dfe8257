package dev.rekindle.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.core.query.Cacheability;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A read that the source answers. The cache is filled and kept warm as usual, and what it would have served is compared. */
final class Shadow {
    private static final Cacheability.Bypass WOULD_HIT = new Cacheability.Bypass(
            Cacheability.Reason.SHADOW, "In shadow mode the source answers. This would have been a hit.");

    private Shadow() {}

    /** Completes the read's answer. */
    static void start(SourceCache cache, Keys.Keyed keyed, Read read) {
        long start = cache.ticker.read();
        read.failOnError(cache.results
                .latest(read.key, token -> read.vouchedFor(token).isPresent())
                .thenAccept(cached -> {
                    read.answer.thenAccept(answer -> {
                        Duration saved = Duration.ofNanos(cached.isEmpty() ? 0 : cache.ticker.read() - start);
                        compare(cache, keyed, cached, answer)
                                .thenAccept(finding -> cache.oversight.shadowed(
                                        cache.tracked.name(),
                                        finding,
                                        finding == Oversight.Finding.AGREED ? saved : Duration.ZERO));
                    });
                    Fill fill = new Fill(cache, read.key, read.query, read);
                    cached.ifPresentOrElse(held -> fill.runUncached(WOULD_HIT), fill::runAlone);
                }));
    }

    static boolean wouldHaveHit(Served served) {
        return WOULD_HIT.equals(served.bypass());
    }

    private static CompletableFuture<Oversight.Finding> compare(
            SourceCache cache, Keys.Keyed keyed, Optional<HeldResult> cached, Answer answer) {
        if (cached.isEmpty()) {
            return completedFuture(
                    answer.served().bypass() == null ? Oversight.Finding.MISS : Oversight.Finding.BYPASS);
        }
        if (!(answer instanceof Answer.Whole fresh)) {
            return completedFuture(Oversight.Finding.INCONCLUSIVE);
        }
        return cache.auditor.judge(keyed, cached.get(), fresh.result().result());
    }
}
