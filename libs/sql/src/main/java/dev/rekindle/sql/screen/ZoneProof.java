package dev.rekindle.sql.screen;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.screen.Relations.Outline;
import dev.rekindle.sql.screen.Relations.Time;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Parsed;
import dev.rekindle.sql.tree.Select;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the rules that no time zone or date format can change: those that use no date or time, except to test it for
 * null or to compare two instants. It follows entitlement tables and views, and takes a name to be every column so named.
 */
final class ZoneProof {
    private static final Set<String> COMPARISONS = Words.of("= <> < <= > >=");
    private static final Set<String> KEYWORDS =
            Words.of("null true false current_user current_role session_user user current_catalog current_schema");
    private static final Set<String> TIME_TYPES = Words.of("date time timestamp timestamptz interval");
    private static final Set<String> FUNCTIONS = Words.of("""
            abs array_agg array_length array_to_string bool_and bool_or btrim cardinality ceil coalesce concat concat_ws
            count current_setting encode floor greatest least left length lower lpad ltrim max md5 min mod nullif overlay
            position regexp_replace repeat replace right round rpad rtrim sha256 split_part starts_with string_to_array
            strpos substr substring sum translate trim trunc unnest upper""");

    private final BiFunction<String, String, @Nullable Outline> relations;
    private final Walk walk = new Walk();
    private final SetMultimap<String, Time> columns = HashMultimap.create();
    private final Set<String> tables = new HashSet<>();

    private ZoneProof(BiFunction<String, String, @Nullable Outline> relations) {
        this.relations = relations;
    }

    static boolean holdsFor(TableName table, TableRule rule, BiFunction<String, String, @Nullable Outline> relations) {
        try {
            return new ZoneProof(relations).holds(table, rule);
        } catch (NotFollowedException obstacle) {
            return false;
        }
    }

    private boolean holds(TableName table, TableRule rule) {
        Stream.concat(Stream.ofNullable(rule.filter()), rule.masks().values().stream())
                .map(sql -> Parsed.expression(Lexer.tokens(RuleText.qualified(sql, table))))
                .forEach(parsed -> walk.expression(parsed.tree()));
        learn(table.schema(), table.name());
        // A view's definition adds to the uses. One that names no schema can only be in the catalog.
        for (int i = 0; i < walk.uses.size(); i++) {
            Use use = walk.uses.get(i);
            Outline outline = learn(use.named().schema(), use.named().name());
            if (outline == null || use.renamesColumns()) {
                return false;
            }
            if (outline.definition() != null) {
                walk.select(Parsed.select(Lexer.tokens(outline.definition())).tree());
            }
        }
        Set<Expression> excused = Sets.newIdentityHashSet();
        walk.seen.forEach(expression -> excuseParts(expression, excused));
        return !walk.hasNaturalJoin
                && walk.sharedColumns.stream().allMatch(this::holdsNoTime)
                && walk.seen.stream().allMatch(expression -> excused.contains(expression) || holds(expression));
    }

    private @Nullable Outline learn(@Nullable String schema, String name) {
        Outline outline = relations.apply(schema == null ? Expression.Call.BUILT_IN : schema, name);
        if (outline != null) {
            outline.columns().forEach(columns::put);
            tables.add(name);
        }
        return outline;
    }

    private void excuseParts(Expression expression, Set<Expression> excused) {
        if (expression instanceof Expression.Is test && test.operand() instanceof Expression.Name) {
            excused.add(test.operand());
        } else if (expression instanceof Expression.Subquery subquery
                && subquery.use() == Expression.Subquery.Use.EXISTS
                && subquery.select().body() instanceof Select.Block block) {
            block.outputs().stream()
                    .map(Select.Output::expression)
                    .filter(output -> output instanceof Expression.Star || output instanceof Expression.Name)
                    .forEach(excused::add);
        } else if (comparesInstants(expression)) {
            excused.addAll(expression.operands());
        }
    }

    private boolean holds(Expression expression) {
        if (expression instanceof Expression.Name name) {
            boolean wholeRow = !columns.containsKey(name.name())
                    && (tables.contains(name.name()) || walk.aliases.contains(name.name()));
            return !wholeRow && holdsNoTime(name.name());
        } else if (expression instanceof Expression.Keyword keyword) {
            return KEYWORDS.contains(keyword.word());
        } else if (expression instanceof Expression.Call call) {
            return isBuiltIn(call) && FUNCTIONS.contains(call.name());
        } else if (expression instanceof Expression.Cast cast) {
            return cast.type().name().isEmpty()
                    ? cast.operand() instanceof Expression.Literal
                    : !TIME_TYPES.contains(cast.type().name());
        } else if (expression instanceof Expression.Binary binary) {
            // BETWEEN has its operand in two comparisons, and one must not excuse it for the other.
            return comparesInstants(binary) || binary.operands().stream().noneMatch(this::isInstant);
        }
        return !(expression instanceof Expression.Star || expression instanceof Expression.Obscure);
    }

    private boolean comparesInstants(Expression expression) {
        return expression instanceof Expression.Binary binary
                && COMPARISONS.contains(binary.operator())
                && binary.operands().stream().allMatch(this::isInstant);
    }

    private boolean isInstant(Expression expression) {
        return (expression instanceof Expression.Name name
                        && columns.get(name.name()).equals(Set.of(Time.INSTANT)))
                || (expression instanceof Expression.Keyword keyword
                        && keyword.word().equals("current_timestamp"))
                || (expression instanceof Expression.Call call
                        && isBuiltIn(call)
                        && call.name().equals("now"));
    }

    private boolean holdsNoTime(String column) {
        return Set.of(Time.NONE).containsAll(columns.get(column));
    }

    private static boolean isBuiltIn(Expression.Call call) {
        return call.schema() == null || call.schema().equals(Expression.Call.BUILT_IN);
    }
}
