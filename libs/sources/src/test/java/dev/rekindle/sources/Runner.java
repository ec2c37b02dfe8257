package dev.rekindle.sources;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.testkit.Patience;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs queries through a real pool, with no cache before it. */
public final class Runner implements AutoCloseable {
    final PostgresSource source;

    public Runner(SourceSettings settings) {
        source = new PostgresSource(settings);
    }

    /** With limits that no test reaches. */
    public static SourceSettings settings(String url, String captureUrl, @Nullable String publication) {
        Duration ample = Patience.LIMIT;
        return new SourceSettings(
                        "shop",
                        Address.parse(url),
                        Address.parse(captureUrl),
                        ample,
                        ample,
                        1 << 20,
                        SourceSettings.Pool.DEFAULT)
                .with(publication, ample);
    }

    public Cacheability cacheability(String sql) {
        return await(run(new Query("shop", sql), Source.Lane.READER, Source.Execution::cacheability));
    }

    String ask(String sql) {
        return await(askLater(new Query("shop", sql), Source.Lane.READER));
    }

    /** The first cell. */
    CompletableFuture<String> askLater(Query query, Source.Lane lane) {
        return run(query, lane, execution -> {
            execution.cacheability();
            execution.start();
            Rows.Cursor row = requireNonNull(execution.next()).cursor();
            row.next();
            return String.valueOf(row.text(0));
        });
    }

    static <T> T await(CompletableFuture<T> step) {
        try {
            return step.join();
        } catch (RuntimeException failure) {
            throw RekindleException.of(failure);
        }
    }

    @Override
    public void close() {
        source.close();
    }

    private <T> CompletableFuture<T> run(Query query, Source.Lane lane, Function<Source.Execution, T> work) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        return source.run(query, lane, new Cancellation(), execution -> outcome.complete(work.apply(execution)))
                .thenCompose(done -> outcome);
    }
}
