package dev.rekindle.sources.analysis;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.Restrictions;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Clearance;
import dev.rekindle.core.query.Query;
import dev.rekindle.sources.analysis.CatalogQueries.Relation;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.footprint.Shape;
import dev.rekindle.sql.screen.Relations;
import dev.rekindle.sql.screen.Relations.Attribute;
import dev.rekindle.sql.screen.Relations.Outline;
import dev.rekindle.sql.screen.Screen;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one screening learnt from the catalog, with which statements that differ only in their literals are screened without
 * the source. They get the same clearance, so they too run only while all of that still holds.
 */
final class Precedent {
    private final Restrictions restrictions;
    private final Map<List<@Nullable Object>, Optional<?>> answers = new HashMap<>();

    /** A replay has asked something that the first screening did not. */
    private static final class UnprecedentedException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    Precedent(Restrictions restrictions) {
        this.restrictions = restrictions;
    }

    /** The first screening. */
    Screen.Screened record(Query query, Relations catalog) {
        return screen(query, catalog, new HashSet<>());
    }

    /** Empty unless the statement leads to the same questions and the same probe, and so would be vetted alike. */
    Function<Query, Optional<Query>> replayOf(Screen.Screened first, Clearance clearance) {
        String outline = outlineOf(first);
        return query -> {
            try {
                Set<List<@Nullable Object>> asked = new HashSet<>();
                Screen.Screened screened = screen(query, null, asked);
                return asked.size() == answers.size() && outlineOf(screened).equals(outline)
                        ? Optional.of(Screening.cleared(query, screened, clearance))
                        : Optional.empty();
            } catch (UnprecedentedException | RekindleException needsTheSource) {
                return Optional.empty();
            }
        };
    }

    private static String outlineOf(Screen.Screened screened) {
        return screened.ruled() + " " + screened.wrappedViews() + Shape.outline(Lexer.tokens(screened.probe()));
    }

    private Screen.Screened screen(Query query, @Nullable Relations catalog, Set<List<@Nullable Object>> asked) {
        return Screen.of(Statement.parse(query.sql()), query.paramTypes(), restrictions, new Relations() {
            @Override
            public @Nullable Relation find(@Nullable String schema, String name) {
                return answer(source -> source.find(schema, name), "find", schema, name);
            }

            @Override
            public List<Attribute> describe(String sql, TableName ruled) {
                return requireNonNull(answer(source -> source.describe(sql, ruled), "describe", sql, ruled));
            }

            @Override
            public @Nullable Outline outline(String schema, String name) {
                return answer(source -> source.outline(schema, name), "outline", schema, name);
            }

            @SuppressWarnings("unchecked") // The first part of a question fixes the type of its answer.
            private <T> @Nullable T answer(Function<Relations, @Nullable T> lookUp, @Nullable Object... parts) {
                List<@Nullable Object> question = Arrays.asList(parts);
                asked.add(question);
                if (catalog != null) {
                    answers.computeIfAbsent(question, unused -> Optional.ofNullable(lookUp.apply(catalog)));
                } else if (!answers.containsKey(question)) {
                    throw new UnprecedentedException();
                }
                return (T) requireNonNull(answers.get(question)).orElse(null);
            }
        });
    }
}
