package dev.rekindle.cuboids.star;

import static dev.rekindle.cuboids.star.NotAStarException.require;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.query.Calculator;
import dev.rekindle.core.query.Column;
import dev.rekindle.core.query.Query;
import dev.rekindle.sql.tree.NotFollowedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells which of one source's queries are aggregates on a star. For any thread. */
public final class Recogniser {
    /** Statistics change without any definition doing so. */
    private static final Duration MEMORY = Duration.ofMinutes(1);

    private static final int MAX_TABLES = 12;
    private static final int MAX_TOKENS = 20_000;

    private final Cache<Names, Schema> schemas = Caffeine.newBuilder()
            .maximumSize(500)
            .expireAfterWrite(MEMORY)
            .executor(Runnable::run)
            .build();

    private record Names(
            List<String> tables,
            List<String> functions,
            Map<String, String> settings,
            List<Footprint.Definition> definitions) {}

    /** It may read the source's catalog, in the query's own transaction. */
    public Optional<StarQuery> recognise(Query query, Footprint footprint, Calculator source) {
        try {
            QueryText text = new QueryText(query.sql());
            Tables tables = new Tables(text);
            require(tables.items.size() <= MAX_TABLES
                    && text.tokens.size() <= MAX_TOKENS
                    && (text.block.distinct()
                            || !text.block.groupBy().isEmpty()
                            || text.tokens.stream().anyMatch(token -> token.is("("))));
            Names names = new Names(tables.names(), text.calledNames(), query.settings(), footprint.definitions());
            Schema schema = schemas.getIfPresent(names);
            if (schema == null) {
                schema = Schema.read(names.tables(), names.functions(), names.definitions(), source);
                schemas.put(names, schema);
            }
            return Optional.of(new StarQuery(
                    text, new Star(tables, schema), schema, Lists.transform(source.columns(), Column::name)));
        } catch (NotAStarException | NotFollowedException other) {
            return Optional.empty();
        }
    }
}
