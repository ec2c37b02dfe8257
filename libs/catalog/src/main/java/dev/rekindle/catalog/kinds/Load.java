package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.RekindleException;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.Template;
import dev.rekindle.sql.load.Comparison;
import dev.rekindle.sql.load.MarkHazards;
import dev.rekindle.sql.load.TimeBounds;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a flow does when it is run, by itself or by one of its triggers.
 *
 * @param arguments those that its SQL or its deletion uses
 * @param delete holds of each row that goes, in {@link Mode#DELETE_AND_INSERT}
 */
public record Load(
        String name,
        Flow flow,
        Flow.@Nullable Trigger trigger,
        Template template,
        Map<String, Argument> arguments,
        Mode mode,
        List<Comparison> delete) {
    private static final Duration USUAL_OVERLAP = Duration.ofMinutes(5);
    private static final Duration USUAL_TIMEOUT = Duration.ofHours(6);

    public enum Mode {
        REPLACE,
        APPEND,
        UPSERT,
        /** Adds the rows that the table lacks: by key, or else by all their values, counting copies. */
        INSERT_NEW,
        DELETE_AND_INSERT
    }

    /** Throws {@link InvalidFieldException} only for a flow that has not been checked. */
    public static Load of(String name, Flow flow, Flow.@Nullable Trigger trigger) {
        Optional<Flow.Trigger> own = Optional.ofNullable(trigger);
        Template template = Template.of(own.map(Flow.Trigger::sql).orElse(flow.sql()));
        Optional<Mode> chosen = own.map(Flow.Trigger::mode).or(() -> Optional.ofNullable(flow.mode()));
        String condition = own.map(Flow.Trigger::delete).orElse(flow.delete());
        List<Comparison> delete =
                chosen.equals(Optional.of(Mode.DELETE_AND_INSERT)) ? comparisons(condition) : List.of();
        Map<String, String> given = new HashMap<>(flow.parameters());
        own.ifPresent(present -> given.putAll(present.parameters()));
        Map<String, Argument> arguments = new TreeMap<>();
        template.placeholders().forEach(used -> arguments.put(used.name(), argument(used.name(), given, "sql")));
        delete.stream()
                .filter(Comparison::isParameter)
                .forEach(used -> arguments.put(used.value(), argument(used.value(), given, "delete")));
        boolean marked = arguments.values().stream().anyMatch(Argument::sinceLastUpdate);
        Mode mode = chosen.orElse(!flow.key().isEmpty() ? Mode.UPSERT : marked ? Mode.APPEND : Mode.REPLACE);
        require(
                chosen.isPresent()
                        || mode != Mode.REPLACE
                        || arguments.values().stream().noneMatch(Argument::isTime),
                "mode",
                "Give one, since the rows outside this period would otherwise be replaced.");
        // The overlap reads rows again.
        return new Load(
                name,
                flow,
                trigger,
                template,
                arguments,
                mode == Mode.APPEND && marked ? Mode.INSERT_NEW : mode,
                delete);
    }

    public boolean usesMark() {
        return arguments.values().stream().anyMatch(Argument::sinceLastUpdate);
    }

    /** Those in its SQL, in the order of their numbers. */
    public List<String> parameterNames() {
        return template.placeholders().stream()
                .map(Template.Placeholder::name)
                .distinct()
                .toList();
    }

    /** With {@code $1}, {@code $2}, … in place of the names. */
    public String sql() {
        return template.withParameters(parameterNames(), parameter -> false);
    }

    public Argument argument(String parameter) {
        return requireNonNull(arguments.get(parameter));
    }

    /** The column of its rows that the SQL compares with the mark, if that is certain. */
    public Optional<String> markedColumn() {
        return TimeBounds.boundedOutput(sql(), numbers(Argument::sinceLastUpdate));
    }

    /** Picks, by its number in the SQL, each parameter of this kind. */
    public IntPredicate numbers(Predicate<Argument> kind) {
        List<String> names = parameterNames();
        return number -> kind.test(argument(names.get(number - 1)));
    }

    public ZoneId zone() {
        String zone = trigger == null || trigger.zone() == null ? flow.zone() : trigger.zone();
        return zone == null ? ZoneOffset.UTC : ZoneId.of(zone);
    }

    public Duration overlap() {
        return requireNonNullElse(flow.overlap(), USUAL_OVERLAP);
    }

    public Duration timeout() {
        return requireNonNullElse(flow.timeout(), USUAL_TIMEOUT);
    }

    public @Nullable String triggerName() {
        return trigger == null ? null : trigger.name();
    }

    /** The same for loads that read the same rows, which share a mark. Another query starts again from its default. */
    public String markName() {
        FieldDigest digest = new FieldDigest()
                .text(flow.source())
                .text(Statement.ofDefinition(sql()).normalForm())
                .text(new TreeMap<>(flow.settings()).toString());
        parameterNames().stream()
                .map(this::argument)
                .forEach(argument -> digest.text(argument.base().name())
                        .text(argument.text())
                        .number(argument.shift().toMillis()));
        return digest.hash().toString().substring(0, 16);
    }

    void check() {
        require(!template.hasNumberedParameters(), "sql", "Write :name in place of $n.");
        require(Statement.ofDefinition(sql()).isQuery(), "sql", "It must be a query, not SHOW or EXPLAIN.");
        require(mode != Mode.UPSERT || !flow.key().isEmpty(), "mode", "An upsert needs the flow to have a key.");
        require(
                mode == Mode.DELETE_AND_INSERT || (trigger == null ? flow.delete() : trigger.delete()) == null,
                "delete",
                "It applies only with mode: delete-and-insert.");
        if (trigger != null) {
            trigger.parameters()
                    .keySet()
                    .forEach(given -> require(arguments.containsKey(given), "parameters." + given, "Nothing uses it."));
        }
        if (usesMark()) {
            require(
                    arguments.values().stream()
                                    .filter(Argument::sinceLastUpdate)
                                    .distinct()
                                    .count()
                            == 1,
                    "parameters",
                    "A load has one mark, so each sinceLastUpdate needs the same default.");
            require(
                    !TimeBounds.isLimited(sql()),
                    "sql",
                    "With a limit, the mark would pass rows that were never read.");
            require(
                    !flow.key().isEmpty()
                            || mode != Mode.INSERT_NEW
                            || markedColumn().isPresent(),
                    "sql",
                    "Without a key, a row that is read again is known only by its values and its time. Give the flow a key,"
                            + " or select the column as it is and write where column >= :parameter.");
            checkHazards();
        }
    }

    private void checkHazards() {
        IntPredicate isMark = numbers(Argument::sinceLastUpdate);
        require(
                !MarkHazards.comparesExpression(sql(), isMark),
                "sql",
                "Compare the mark with a bare column, or it could pass rows that were never read. Round the mark instead, as"
                        + " in at >= date_trunc('month', :since).");
        require(
                !MarkHazards.endsByClock(sql()),
                "sql",
                "A condition reads the clock, so the mark could pass rows that it leaves out. End the period with a parameter,"
                        + " as in at < :until with until: today().");
        require(
                !flow.key().isEmpty()
                        || mode != Mode.INSERT_NEW
                        || !MarkHazards.hasUnsteadyOutput(sql(), numbers(Argument::isTime)),
                "sql",
                "A column takes its value from the clock, chance or other rows, so a row that is read again would be added"
                        + " again. Give the flow a key.");
        MarkHazards.cutsGroupsBy(sql(), isMark).ifPresent(column -> {
            throw new InvalidFieldException(
                    "sql",
                    "The mark would cut groups in two. Group by " + column + " too, or read whole groups, as in "
                            + column + " >= date_trunc('day', :since).");
        });
    }

    private static List<Comparison> comparisons(@Nullable String condition) {
        if (condition == null) {
            throw new InvalidFieldException("delete", "Say which rows go, as in created_at >= :since.");
        }
        try {
            return Comparison.allIn(condition);
        } catch (RekindleException e) {
            throw new InvalidFieldException("delete", e.getMessage());
        }
    }

    private static Argument argument(String name, Map<String, String> given, String usedIn) {
        String text = given.get(name);
        if (text == null) {
            throw new InvalidFieldException(usedIn, "It uses :" + name + ", which is not among the parameters.");
        }
        try {
            return Argument.parse(text);
        } catch (IllegalArgumentException e) {
            throw new InvalidFieldException("parameters." + name, String.valueOf(e.getMessage()));
        }
    }
}
