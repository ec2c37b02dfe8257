package dev.rekindle.sources;

import static dev.rekindle.sources.Runner.await;
import static java.util.stream.Collectors.joining;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.query.Source;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.testkit.Postgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads through screening, as someone who is not an administrator. */
final class Viewer implements AutoCloseable {
    private final PostgresSource source;

    Viewer(Postgres postgres) {
        source = new PostgresSource(Analyst.settingsFor(postgres, NeverStore.NOTHING));
    }

    Query screen(Query query, Map<TableName, TableRule> rules) {
        return screen(query, Restrictions.of(rules));
    }

    Query screen(Query query, Restrictions restrictions) {
        return precedent(query, restrictions).query();
    }

    Source.Screened precedent(Query query, Restrictions restrictions) {
        return await(source.screen(query, restrictions, new Cancellation()));
    }

    /** Each row's cells, with bars between them. */
    List<String> run(Query query) {
        List<String> rows = new ArrayList<>();
        await(source.run(query, Source.Lane.READER, new Cancellation(), execution -> {
            int columns = execution.start().size();
            for (Rows part = execution.next(); part != null; part = execution.next()) {
                for (Rows.Cursor cursor = part.cursor(); cursor.next(); ) {
                    rows.add(IntStream.range(0, columns).mapToObj(cursor::text).collect(joining("|")));
                }
            }
        }));
        return rows;
    }

    Footprint footprint(Query query) {
        List<Cacheability> found = new ArrayList<>();
        await(source.run(query, Source.Lane.READER, new Cancellation(), run -> found.add(run.cacheability())));
        return ((Cacheability.Cacheable) found.get(0)).footprint();
    }

    @Override
    public void close() {
        source.close();
    }
}
