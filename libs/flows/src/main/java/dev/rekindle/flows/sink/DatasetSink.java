package dev.rekindle.flows.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Preconditions;
import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rekindle.catalog.kinds.Load;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.ColumnType.Kind;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.query.Rows;
import dev.rekindle.core.value.Domain;
import dev.rekindle.datasets.Bounds;
import dev.rekindle.datasets.DataFile;
import dev.rekindle.datasets.Datasets;
import dev.rekindle.datasets.Duck;
import dev.rekindle.datasets.Duplicates;
import dev.rekindle.datasets.Fence;
import dev.rekindle.datasets.Publication;
import dev.rekindle.datasets.Published;
import dev.rekindle.datasets.Scan;
import dev.rekindle.datasets.Stored;
import dev.rekindle.datasets.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads a dataset's table. DuckDB turns each segment into Parquet on other threads while the next is being read. */
public final class DatasetSink implements Sink {
    private static final int MAX_DIGITS = 38;
    /** Just short of four row groups, since a batch of rows is not split. */
    private static final long SEGMENT_ROWS = 4L * Table.USUAL_ROW_GROUP - 8_192;

    private static final long SEGMENT_BYTES = 96L << 20;
    private static final int SEGMENTS_WAITING = 3;
    private static final int CONVERTERS = 2;

    private final Datasets datasets;
    private final Publication publication;
    private final Options options;
    private final int rowGroupSize;
    private final Optional<Table> old;
    private final Cancellation own = new Cancellation();
    private final ExecutorService converter = Executors.newFixedThreadPool(CONVERTERS, Threads.named("parquet"));
    private final List<CompletableFuture<Table>> converted = new ArrayList<>();
    private final LongAdder stagedBytes = new LongAdder();
    private @Nullable Layout layout;
    private @Nullable Segment segment;

    /**
     * Where the rows go.
     *
     * @param declared the table's shape, if its dataset gives one
     * @param quota refuses, by throwing, a dataset of so many bytes
     */
    public record Options(Load load, @Nullable TableShape declared, LongConsumer quota) {
        String table() {
            return load.flow().into().table();
        }
    }

    public DatasetSink(Datasets datasets, Options options, Cancellation cancellation) {
        this.datasets = datasets;
        this.options = options;
        cancellation.onCancel(own::cancel);
        publication = datasets.begin(requireNonNull(options.load().flow().into().dataset()), own);
        rowGroupSize = requireNonNullElse(options.load().flow().parquetRowGroupSize(), Table.USUAL_ROW_GROUP);
        old = publication.base().manifest().table(options.table());
    }

    /** Whether a decimal's declared type is one that Parquet holds. */
    static boolean fits(Layout.Field decimal) {
        return decimal.precision > 0 && decimal.precision <= MAX_DIGITS;
    }

    @Override
    public LoadState state() {
        return old.flatMap(table -> publication.base().manifest().mark(markName()))
                .map(text -> Stored.read(text, LoadState.class))
                .orElse(LoadState.NONE);
    }

    @Override
    public void begin(Layout columns) {
        layout = columns;
        TableShape declared = options.declared();
        for (Layout.Field field : columns.fields()) {
            if (declared != null
                    && declared.column(field.name)
                            .filter(column ->
                                    losesZone(field.kind, column.type().kind()))
                            .isPresent()) {
                throw new RekindleException(
                        ErrorCode.INVALID_DEFINITION,
                        "Column %s has a time zone in only one of the query and the dataset. Convert it in the query, with"
                                        .formatted(field.name)
                                + " at time zone.");
            }
        }
    }

    private static boolean losesZone(ColumnType.Kind read, ColumnType.Kind declared) {
        Set<ColumnType.Kind> local = Set.of(ColumnType.Kind.DATE, ColumnType.Kind.TIMESTAMP);
        return read == ColumnType.Kind.TIMESTAMPTZ
                ? local.contains(declared)
                : declared == ColumnType.Kind.TIMESTAMPTZ && local.contains(read);
    }

    @Override
    public long accept(Rows rows) {
        layout().inspect(rows);
        if (segment == null) {
            segment = new Segment(datasets.disk().newPath(), layout());
        }
        long count = segment.write(rows);
        if (segment.rows() >= Math.max(SEGMENT_ROWS, rowGroupSize) || segment.bytes() >= SEGMENT_BYTES) {
            convertSegment();
        }
        return count;
    }

    @Override
    public Counts commit(Write write, Fence fence) {
        Table rows = staged();
        String table = options.table();
        boolean keyed = !rows.shape().key().isEmpty();
        switch (write.mode()) {
            case REPLACE -> publication.replace(table, rows);
            case APPEND -> publication.append(table, rows);
            case UPSERT -> publication.upsert(table, rows);
            case INSERT_NEW -> publication.insertNew(table, keyed ? rows : lacking(rows, write));
            case DELETE_AND_INSERT ->
                publication.deleteAndInsert(
                        table,
                        DuckFilters.sql(write.delete()),
                        old.map(known -> DuckFilters.within(write.delete(), rows.shape()))
                                .orElse(Map.of()),
                        keyed ? rows : lacking(rows, write));
        }
        publication.mark(markName(), Stored.write(write.next()));
        publication.require(next -> options.quota().accept(next.bytes()));
        Published.Counts counts =
                publication.commit(fence).tables().values().iterator().next();
        return new Counts(counts.added(), counts.removed());
    }

    @Override
    public void close() {
        own.cancel();
        converter.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(converter);
        try (publication) {
            Optional.ofNullable(segment).ifPresent(Segment::close);
        }
    }

    private void convertSegment() {
        Segment full = requireNonNull(segment);
        TableShape read = shapeSoFar();
        String select = full.select(read);
        segment = null;
        converted.add(CompletableFuture.supplyAsync(
                () -> {
                    try (full) {
                        return convert(requireNonNullElse(options.declared(), read), select, full);
                    }
                },
                converter));
        if (converted.size() > SEGMENTS_WAITING) {
            converted.get(converted.size() - 1 - SEGMENTS_WAITING).join();
        }
    }

    private Table convert(TableShape shape, String select, Segment written) {
        Table table;
        try {
            table = publication.stageWhole(shape, rowGroupSize, select);
        } catch (RekindleException e) {
            throw explained(e);
        }
        Preconditions.checkState(table.rows() == written.rows(), "every row that was written is read back");
        if (!written.isKnownUnique() || !shape.key().equals(layout().key())) {
            requireUnique(table, false);
        }
        stagedBytes.add(table.bytes());
        options.quota().accept(stagedBytes.sum());
        return table;
    }

    /** DuckDB knows the columns of a segment by their numbers. */
    private RekindleException explained(RekindleException failure) {
        var cell = Pattern.compile("(?m)^Error when converting column \"c(\\d+)\"\\. (.*)$")
                .matcher(String.valueOf(Throwables.getRootCause(failure).getMessage()));
        return !cell.find()
                ? failure
                : layout().fields()
                        .get(Integer.parseInt(cell.group(1)))
                        .refusal("has a value that a dataset cannot hold exactly. Cast it to text in the query. "
                                + cell.group(2));
    }

    private Table staged() {
        if (segment != null) {
            convertSegment();
        }
        TableShape shape = requireNonNullElse(options.declared(), shapeSoFar());
        List<DataFile> files = new ArrayList<>();
        for (Table part : converted.stream().map(CompletableFuture::join).toList()) {
            files.addAll((part.shape().storesLike(shape) ? part : widened(part, shape)).files());
        }
        Table rows = new Table(shape, rowGroupSize, files);
        requireUnique(rows, true);
        publication.vouchForKeys(rows);
        return rows;
    }

    private Table widened(Table part, TableShape shape) {
        try (Scan scan = datasets.scan(part)) {
            return publication.stageWhole(shape, rowGroupSize, "select * from " + scan.relation());
        }
    }

    /** The converters take turns at the publication's own connection. */
    private synchronized void requireUnique(Table rows, boolean uniqueInEachFile) {
        for (Duplicates.Found found : publication.duplicates(rows, uniqueInEachFile, 1)) {
            throw new RekindleException(
                    ErrorCode.BAD_DATA, "%d of the query's rows have the key %s.".formatted(found.rows(), found.key()));
        }
    }

    private TableShape shapeSoFar() {
        return new TableShape(
                layout().fields().stream()
                        .map(field -> new TableShape.Field(field.name, typeOf(field), false))
                        .toList(),
                layout().key());
    }

    /** A decimal that has no scale gets the greatest that its values have, with those that the table keeps. */
    private ColumnType typeOf(Layout.Field field) {
        if (field.kind != Kind.DECIMAL || fits(field)) {
            return new ColumnType(field.kind, field.precision, field.scale);
        }
        int kept = old.filter(table -> options.load().mode() != Load.Mode.REPLACE)
                .flatMap(table -> table.shape().column(field.name))
                .map(column -> column.type().scale())
                .orElse(0);
        int scale = Math.max(kept, field.scale);
        if (field.wholeDigits + scale > MAX_DIGITS) {
            throw field.refusal(
                    "needs %d digits before its point and %d after, and a dataset holds 38. Round it, or cast it to text, in the query."
                            .formatted(field.wholeDigits, scale));
        }
        return new ColumnType(Kind.DECIMAL, MAX_DIGITS, scale);
    }

    /** Copies have the same values, so only files whose ranges meet are compared. */
    private Table lacking(Table rows, Write write) {
        Table known = old.orElse(rows.with(List.of()));
        List<String> identity = write.byTimeAlone()
                ? List.of(requireNonNull(write.timeColumn()))
                : rows.shape().names().stream()
                        .filter(name -> known.shape().column(name).isPresent())
                        .toList();
        Set<DataFile> met = new LinkedHashSet<>();
        List<DataFile> doubtful = new ArrayList<>();
        List<DataFile> result = new ArrayList<>();
        for (DataFile file : rows.files()) {
            Map<String, Domain> ranges = Maps.filterEntries(
                    Bounds.domains(rows.shape(), file.bounds()),
                    range -> identity.contains(range.getKey())
                            && known.shape()
                                    .column(range.getKey())
                                    .filter(column -> range.getValue()
                                            .type()
                                            .equals(column.type().valueType()))
                                    .isPresent());
            List<DataFile> theirs = known.meeting(ranges).files();
            met.addAll(theirs);
            (theirs.isEmpty() || identity.isEmpty() ? result : doubtful).add(file);
        }
        if (!doubtful.isEmpty()) {
            result.addAll(surplus(rows.with(doubtful), known.with(List.copyOf(met)), identity, write)
                    .files());
        }
        return rows.with(result);
    }

    private Table surplus(Table rows, Table known, List<String> identity, Write write) {
        try (Scan fresh = datasets.scan(rows);
                Scan theirs = datasets.scan(known)) {
            String time = write.timeColumn();
            String recent = time == null || !identity.contains(time)
                    ? "true"
                    : "%1$s >= (select min(%1$s) from %2$s)".formatted(Duck.quoted(time), fresh.relation());
            String both =
                    "select *, 1 as %1$s from %2$s union all by name select %3$s, 0 as %1$s from %4$s where %5$s and (%6$s) is not true"
                            .formatted(
                                    Surplus.FRESH,
                                    fresh.relation(),
                                    Duck.quoted(identity),
                                    theirs.relation(),
                                    recent,
                                    DuckFilters.sql(write.delete()));
            String order = time == null ? "" : " order by " + Duck.quoted(time);
            return publication.stage(
                    rows.shape(),
                    rowGroupSize,
                    Surplus.of(Duck.quoted(rows.shape().names()), Duck.quoted(identity), both) + order);
        }
    }

    private String markName() {
        return Publication.loadMark(options.table());
    }

    private Layout layout() {
        return requireNonNull(layout);
    }
}
