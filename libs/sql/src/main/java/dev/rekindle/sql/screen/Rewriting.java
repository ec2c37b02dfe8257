package dev.rekindle.sql.screen;

import static dev.rekindle.sql.screen.Rendering.quoted;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.tree.From;
import dev.rekindle.sql.tree.Parsed;
import dev.rekindle.sql.tree.Select;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts substitutes in the place of the relations that one query or view names. */
final class Rewriting {
    private final List<Token> tokens;
    private final Parsed<Select> parsed;
    private final Rendering rendering;
    private final Walk walk;
    private final IdentityHashMap<From, Substitute> byItem = new IdentityHashMap<>();

    Rewriting(List<Token> tokens) {
        this.tokens = tokens;
        this.rendering = new Rendering(tokens);
        this.parsed = Parsed.select(tokens);
        this.walk = new Walk().select(parsed.tree());
    }

    /**
     * Makes the edits.
     *
     * @param qualify name the schema of each relation that stays, so that no common table of the caller's can take its place
     * @param hideStatistics keep the planner from trying the query's operators on hidden rows' common values
     */
    void apply(
            Function<From.Named, @Nullable Substitute> finder,
            boolean qualify,
            boolean hideStatistics,
            Predicate<String> mayRepeat) {
        IdentityHashMap<Use, Substitute> substitutes = new IdentityHashMap<>();
        for (Use use : walk.uses) {
            Optional.ofNullable(finder.apply(use.named())).ifPresent(found -> substitutes.put(use, found));
        }
        substitutes.forEach((use, substitute) -> byItem.put(use.named(), substitute));
        requireDistinctNames(substitutes);
        Pushdown pushdown = new Pushdown(parsed, tokens, rendering, walk.aliases, substitutes, mayRepeat);
        Set<TableName> replaced = new HashSet<>();
        substitutes.forEach((use, substitute) -> {
            if (substitute.table() != null && use.aliased() == null) {
                replaced.add(substitute.relation().name());
            }
        });
        dropSchemas(replaced);
        for (Use use : walk.uses) {
            Substitute substitute = substitutes.get(use);
            Parsed.Span span = parsed.spanOf(use.named());
            if (substitute != null && substitute.table() != null) {
                replace(use, span, item(use, substitute, pushdown, hideStatistics));
            } else if (substitute != null && qualify) {
                String name = quoted(substitute.relation().name());
                rendering.replace(span.start(), span.end(), use.named().only() ? "only " + name : name);
            }
        }
        // After the replacements, which would overwrite it.
        for (Use use : walk.uses) {
            Substitute substitute = substitutes.get(use);
            if (substitute != null && substitute.table() != null) {
                for (String dependant : new Grouping(use, substitute, byItem).dependants()) {
                    Parsed.Span first = parsed.spanOf(use.block().groupBy().get(0));
                    rendering.insert(requireNonNull(first).start(), dependant + ",");
                }
            }
        }
    }

    /** For a view, after {@link #apply}. Returns the places of its columns that have gone with hidden ones. */
    Set<Integer> removeHiddenOutputs() {
        return new HiddenOutputs(
                        parsed,
                        tokens,
                        rendering,
                        named -> Optional.ofNullable(byItem.get(named))
                                .map(Substitute::hidden)
                                .orElse(Set.of()))
                .remove();
    }

    String text() {
        return rendering.text();
    }

    /** With more common tables, ahead of its own. */
    String textWith(String commonTables) {
        if (parsed.tree().with().tables().isEmpty()) {
            return "with " + commonTables + " " + rendering.text();
        }
        int first = Iterables.indexOf(tokens, token -> token.is("with"))
                + (parsed.tree().with().recursive() ? 2 : 1);
        return rendering.text(0, first) + " " + commonTables + ", " + rendering.text(first, tokens.size());
    }

    /** {@code OFFSET 0} is the barrier: the planner moves no condition below it. */
    private static String item(Use use, Substitute substitute, Pushdown pushdown, boolean hideStatistics) {
        String table = requireNonNull(substitute.table());
        if (!substitute.barrier()) {
            return table;
        }
        List<String> conditions = pushdown.conditions(use, substitute);
        return "(select * from %s%s%s offset 0)"
                .formatted(
                        table,
                        conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions),
                        hideStatistics ? " union all select * from " + table + " where false" : "");
    }

    private void replace(Use use, Parsed.Span span, String item) {
        String aliased = use.aliased() == null ? item + " " + quoted(use.named().name()) : item;
        if (span.start() > 0 && tokens.get(span.start() - 1).is("table")) {
            rendering.replace(span.start() - 1, span.end(), "select * from " + aliased);
        } else {
            rendering.replace(span.start(), span.end(), aliased);
        }
    }

    /** Without their schemas, {@code public.sales.id} and {@code archive.sales.id} would be one column. */
    private void requireDistinctNames(IdentityHashMap<Use, Substitute> substitutes) {
        Set<String> replaced = new HashSet<>();
        substitutes.forEach((use, substitute) -> {
            if (substitute.table() != null) {
                replaced.add(use.alias());
            }
        });
        for (Walk.Qualified written : walk.qualified) {
            Substitute nearest =
                    written.nearest().size() == 1 ? byItem.get(written.nearest().get(0)) : null;
            if (replaced.contains(written.table().name())
                    && (nearest == null || !nearest.relation().name().equals(written.table()))) {
                throw new RekindleException(
                        ErrorCode.QUERY_REJECTED,
                        "42P09",
                        "Under rules, a schema cannot tell apart two tables that are called \"%s\". Give each an alias."
                                .formatted(written.table().name()),
                        null);
            }
        }
    }

    /** A substitute has no schema, so {@code public.sales.amount} becomes {@code sales.amount}. */
    private void dropSchemas(Set<TableName> replaced) {
        for (int i = 0; i + 4 < tokens.size(); i++) {
            String schema = tokens.get(i).name();
            String table = tokens.get(i + 2).name();
            if (schema != null
                    && table != null
                    && tokens.get(i + 1).is(".")
                    && tokens.get(i + 3).is(".")
                    && replaced.contains(new TableName(schema, table))) {
                rendering.replace(i > 1 && tokens.get(i - 1).is(".") ? i - 2 : i, i + 2, "");
            }
        }
    }
}
