package dev.rekindle.sources.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.sources.ManagedSource;
import dev.rekindle.sources.SourceSettings;
import dev.rekindle.sources.wire.Address;
import dev.rekindle.testkit.MariaDb;
import dev.rekindle.testkit.Scratch;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An empty MariaDB or DuckDB database, with a source on it. One MariaDB server serves every test. */
final class Databases implements AutoCloseable {
    private static final Supplier<MariaDb> SERVER = Suppliers.memoize(MariaDb::start);

    final Dialect dialect;
    final ManagedSource source;
    private final Scratch scratch = Scratch.create("jdbc");

    record Answer(Cacheability cacheability, List<Column> columns, List<List<@Nullable String>> rows) {
        Footprint footprint() {
            assertThat(cacheability).isInstanceOf(Cacheability.Cacheable.class);
            return ((Cacheability.Cacheable) cacheability).footprint();
        }

        List<String> reads() {
            return footprint().reads().stream()
                    .map(read -> read.toString().replaceFirst("^(shop|main)\\.", ""))
                    .toList();
        }
    }

    Databases(Dialect dialect) {
        this.dialect = dialect;
        if (dialect == Dialect.MYSQL) {
            SERVER.get().execute("drop database shop; create database shop");
        } else {
            execute("select 1");
        }
        source = open(url(), scratch.path(), NeverStore.NOTHING);
    }

    static ManagedSource open(String url, Path drivers, NeverStore neverStore) {
        return ManagedSource.open(settings(url, neverStore), drivers);
    }

    static SourceSettings settings(String url, NeverStore neverStore) {
        Address address = Address.parse(url);
        return new SourceSettings(
                "shop",
                address,
                address,
                SourceSettings.DEFAULT_BOUND,
                Duration.ofSeconds(30),
                1 << 20,
                SourceSettings.Pool.DEFAULT,
                neverStore);
    }

    static Answer run(Source source, Query query) {
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        joined(source.run(query, Source.Lane.READER, new Cancellation(), execution -> {
            Cacheability cacheability = execution.cacheability();
            List<Column> columns = execution.start();
            List<List<@Nullable String>> rows = new ArrayList<>();
            for (Rows part = execution.next(); part != null; part = execution.next()) {
                for (Rows.Cursor row = part.cursor(); row.next(); ) {
                    rows.add(IntStream.range(0, row.cells()).mapToObj(row::text).toList());
                }
            }
            answer.complete(new Answer(cacheability, columns, rows));
        }));
        return answer.join();
    }

    static <T> T joined(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    String url() {
        return dialect == Dialect.MYSQL ? SERVER.get().url() : "duckdb:" + file();
    }

    Path file() {
        return scratch.path().resolve("shop.duckdb");
    }

    /** The schema that its tables are in. */
    String schema() {
        return dialect == Dialect.MYSQL ? "shop" : "main";
    }

    /** With every right. */
    Connection connect() {
        return dialect == Dialect.MYSQL
                ? SERVER.get().connect()
                : Unchecked.get(() -> DriverManager.getConnection("jdbc:duckdb:" + file()));
    }

    void execute(String sql) {
        Unchecked.run(() -> {
            try (Connection connection = connect()) {
                Sql.execute(connection, sql);
            }
        });
    }

    Answer ask(String sql, @Nullable String... params) {
        return run(source, new Query("shop", sql, Arrays.asList(params), Map.of()));
    }

    Query screen(Query query, Restrictions restrictions) {
        return joined(source.screen(query.withParams(List.of()), restrictions, new Cancellation()))
                .query()
                .withParams(query.params());
    }

    @Override
    public void close() {
        source.close();
        scratch.close();
    }
}
