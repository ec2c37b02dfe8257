package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.catalog.Spec;
import dev.rekindle.catalog.jobs.Cron;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.query.Query;
import dev.rekindle.sql.SettingNames;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads a table from a query. {@code docs/flows.md} describes each field. */
public record Flow(
        String source,
        String sql,
        Map<String, String> parameters,
        Map<String, String> settings,
        Into into,
        List<String> key,
        Load.@Nullable Mode mode,
        @Nullable String delete,
        @Nullable Duration overlap,
        @Nullable String zone,
        @Nullable Duration timeout,
        @Nullable Integer batchInsertSize,
        @Nullable Integer parquetRowGroupSize,
        List<Trigger> triggers)
        implements Spec {
    /** They keep each value's text exact, and in the one form that loads read. */
    public static final Map<String, String> FIXED_SETTINGS =
            Map.of("datestyle", "ISO", "intervalstyle", "postgres", "extra_float_digits", "3", "bytea_output", "hex");

    /** The table in which a target database keeps its marks. */
    public static final String LEDGER = "rekindle_marks";

    private static final int MAX_TRIGGERS = 8;
    private static final int MAX_BATCH = 1_000_000;
    private static final int MAX_ROW_GROUP = 10_000_000;
    private static final int LEAST_ROW_GROUP = 2_048;
    private static final Index<ListMultimap<String, Entity<Flow>>> BY_TABLE = new Index<>(
            catalog -> Multimaps.index(
                    catalog.all(Kinds.FLOW), flow -> flow.spec().into().whereIn(catalog)),
            Kinds.FLOW,
            Kinds.TARGET);

    /** A table of a dataset or of a target database. */
    public record Into(@Nullable String dataset, @Nullable String target, String table) {
        public Into {
            require((dataset == null) != (target == null), "", "Give either dataset or target.");
            require(TableShape.isName(table), "table", TableShape.NAME_RULE);
        }

        public EntityId place() {
            return dataset != null ? Kinds.DATASET.id(dataset) : Kinds.TARGET.id(requireNonNull(target));
        }

        /** The same for any spelling of the table. */
        public String id() {
            return place() + "/" + Ascii.toLowerCase(table);
        }

        /** The same through any target that leads to the table. */
        private String whereIn(Catalog catalog) {
            return Optional.ofNullable(target)
                    .flatMap(name -> catalog.find(Kinds.TARGET, name))
                    .map(found -> found.spec().place() + "/" + Ascii.toLowerCase(table))
                    .orElseGet(this::id);
        }
    }

    /** When to load, and whatever that load does otherwise than the flow's own. With no timing it is run by hand. */
    public record Trigger(
            String name,
            @Nullable Duration every,
            @Nullable String cron,
            @Nullable String zone,
            boolean onChange,
            @Nullable Duration settle,
            @Nullable Duration maxWait,
            Load.@Nullable Mode mode,
            @Nullable String sql,
            Map<String, String> parameters,
            @Nullable String delete) {
        public Trigger {
            SourceSpec.requireName(name);
            require(
                    (every == null ? 0 : 1) + (cron == null ? 0 : 1) + (onChange ? 1 : 0) <= 1,
                    "",
                    "Give one of every, cron and onChange.");
            SourceSpec.requireLength("every", every, Duration.ofSeconds(1));
            SourceSpec.requireLength("settle", settle, Duration.ZERO);
            SourceSpec.requireLength("maxWait", maxWait, Duration.ofSeconds(1));
            require(
                    onChange || (settle == null && maxWait == null),
                    "onChange",
                    "It must be true for settle or maxWait to apply.");
            requireZone(zone);
            requireCron(cron);
        }
    }

    public Flow {
        requireZone(zone);
    }

    public Optional<Trigger> trigger(String name) {
        return triggers.stream().filter(trigger -> trigger.name().equals(name)).findFirst();
    }

    /** Its own, and then each trigger's. */
    public List<Load> loads(String name) {
        return Stream.concat(
                        Stream.of(Load.of(name, this, null)),
                        triggers.stream().map(trigger -> Load.of(name, this, trigger)))
                .toList();
    }

    @Override
    public List<Reference> references() {
        return List.of(Reference.queried("source", source), new Reference("into", into.place()));
    }

    @Override
    public void check(String name, Catalog catalog) {
        for (Entity<Flow> other : catalog.get(BY_TABLE).get(into.whereIn(catalog))) {
            require(
                    other.name().equals(name),
                    "into",
                    "Flow/%s loads that table, and a table has one flow.".formatted(other.name()));
        }
        require(
                into.target() == null || !into.id().matches(".*/rekindle_(marks|stage_\\w+)"),
                "into.table",
                "That name is Rekindle's own.");
        require(
                key.stream().map(Ascii::toLowerCase).distinct().count() == key.size(),
                "key",
                "It names a column twice.");
        checkDeclaredKey(catalog);
        checkOptions();
        require(triggers.size() <= MAX_TRIGGERS, "triggers", "There may be up to " + MAX_TRIGGERS + ".");
        require(
                triggers.stream().map(Trigger::name).distinct().count() == triggers.size(),
                "triggers",
                "Two have one name.");
        Set<String> used = new HashSet<>(checked(name, null, "").arguments().keySet());
        for (int i = 0; i < triggers.size(); i++) {
            used.addAll(checked(name, triggers.get(i), "triggers[%d].".formatted(i))
                    .arguments()
                    .keySet());
        }
        parameters
                .keySet()
                .forEach(parameter -> require(used.contains(parameter), "parameters." + parameter, "Nothing uses it."));
    }

    private Load checked(String name, @Nullable Trigger trigger, String path) {
        try {
            Load load = Load.of(name, this, trigger);
            load.check();
            return load;
        } catch (InvalidFieldException e) {
            throw new InvalidFieldException(path + e.field(), String.valueOf(e.getMessage()));
        } catch (RekindleException e) {
            throw new InvalidFieldException(path + "sql", e.getMessage());
        }
    }

    private void checkOptions() {
        SourceSpec.requireLength("overlap", overlap, Duration.ZERO);
        SourceSpec.requireLength("timeout", timeout, Duration.ofMillis(1));
        require(
                batchInsertSize == null
                        || (into.target() != null && batchInsertSize > 0 && batchInsertSize <= MAX_BATCH),
                "batchInsertSize",
                "It is for a target database, and must be from 1 to " + MAX_BATCH + ".");
        require(
                parquetRowGroupSize == null
                        || (into.dataset() != null
                                && parquetRowGroupSize >= LEAST_ROW_GROUP
                                && parquetRowGroupSize <= MAX_ROW_GROUP),
                "parquetRowGroupSize",
                "It is for a dataset, and must be from %d to %d.".formatted(LEAST_ROW_GROUP, MAX_ROW_GROUP));
        try {
            for (String setting :
                    new Query(source, "", List.of(), settings).settings().keySet()) {
                SettingNames.require(setting);
                require(
                        !FIXED_SETTINGS.containsKey(setting),
                        "settings",
                        "Loads set " + setting + " themselves, to keep values exact.");
            }
        } catch (RekindleException e) {
            throw new InvalidFieldException("settings", e.getMessage());
        }
    }

    /** The table's shape, if its dataset declares one. */
    public Optional<TableShape> declaredIn(Catalog catalog) {
        return Optional.ofNullable(into.dataset())
                .flatMap(dataset -> catalog.find(Kinds.DATASET, dataset))
                .flatMap(dataset -> dataset.spec().tables().entrySet().stream()
                        .filter(table -> Ascii.equalsIgnoreCase(table.getKey(), into.table()))
                        .findFirst())
                .map(table -> table.getValue().shape());
    }

    private void checkDeclaredKey(Catalog catalog) {
        Optional<TableShape> declared;
        try {
            declared = declaredIn(catalog);
        } catch (IllegalArgumentException reportedOfTheDataset) {
            return;
        }
        declared.ifPresent(shape -> require(
                Lists.transform(shape.key(), Ascii::toLowerCase).equals(Lists.transform(key, Ascii::toLowerCase)),
                "key",
                "It must be " + shape.key() + ", as the dataset declares."));
    }

    static void requireCron(@Nullable String cron) {
        try {
            Optional.ofNullable(cron).ifPresent(Cron::check);
        } catch (IllegalArgumentException e) {
            throw new InvalidFieldException(
                    "cron",
                    "It must be minute, hour, day, month and weekday, as in 30 2 * * MON-FRI. " + e.getMessage());
        }
    }

    static void requireZone(@Nullable String zone) {
        require(
                zone == null || ZoneId.getAvailableZoneIds().contains(zone),
                "zone",
                "It must be a zone's name, such as Europe/Berlin or UTC.");
    }
}
