package dev.rekindle.datasets;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.value.Domain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Changes to any of a dataset's tables, which show together or not at all. Stage rows, say what to do with them, and
 * commit. The changes are made, in order, to whichever version is current at the commit, so publishers lose nothing of
 * each other's. One thread uses it at a time.
 */
public final class Publication implements AutoCloseable {
    private static final int MAX_MARK = 4_096;

    private final Datasets datasets;
    private final String name;
    private final Version base;
    private final String draft;
    private final Cancellation cancellation;
    private final Duck duck;
    private final Stager stager;
    private final Rewriter rewriter;
    private final Map<String, List<TableEdit.Step>> steps = new TreeMap<>(Comparator.comparing(Ascii::toLowerCase));
    private final Map<String, Optional<String>> marks = new HashMap<>();
    private final List<Consumer<Manifest>> conditions = new ArrayList<>();
    private final List<BiConsumer<Handle, Published>> companions = new ArrayList<>();
    private final Set<DataFile> unique = new HashSet<>();
    private boolean committed;

    private record Plan(Manifest manifest, Map<String, Published.Counts> counts) {}

    Publication(Datasets datasets, String name, Version base, String draft, Cancellation cancellation) {
        this.datasets = datasets;
        this.name = name;
        this.base = base;
        this.draft = draft;
        this.cancellation = cancellation;
        duck = datasets.connect(cancellation);
        stager = datasets.stager(duck, base.head().id(), draft);
        rewriter = new Rewriter(datasets, duck, stager);
    }

    /** The version that was current when this began. */
    public Version base() {
        return base;
    }

    /** Where staged queries run, so put their rows in its temporary tables. */
    public Duck duck() {
        return duck;
    }

    /** See {@link Stager#stage}. Join batches with {@link Table#plus}. */
    public Table stage(TableShape shape, int rowGroupSize, String select) {
        return stager.stage(shape, rowGroupSize, select);
    }

    public Table stage(TableShape shape, String select) {
        return stage(shape, Table.USUAL_ROW_GROUP, select);
    }

    /** As one file, and on the calling thread alone, which may be any. The query cannot read {@link #duck}'s tables. */
    public Table stageWhole(TableShape shape, int rowGroupSize, String select) {
        try (Duck own = datasets.connectSerially(cancellation)) {
            return datasets.stager(own, base.head().id(), draft).stageWhole(shape, rowGroupSize, select);
        }
    }

    /** Spares these rows the check that no two have the same key, which otherwise each change makes. */
    public void vouchForKeys(Table rows) {
        unique.addAll(rows.files());
    }

    /** Up to {@code most} keys that several of the rows have. */
    public List<Duplicates.Found> duplicates(Table rows, boolean uniqueInEachFile, int most) {
        return new Duplicates(datasets, duck).find(rows, uniqueInEachFile, most);
    }

    /** The table becomes these rows, with their shape. */
    public void replace(String table, Table rows) {
        requireUnique(table, rows);
        add(table, edit -> edit.replace(rows));
    }

    /** Refuses at the commit if one of the keys is there already. */
    public void append(String table, Table rows) {
        insert(table, rows, rewriter.refusingKnown(rows));
    }

    /** Each row takes the place of any that has its key. */
    public void upsert(String table, Table rows) {
        if (rows.shape().key().isEmpty()) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST, "An upsert needs a key, and %s has none.".formatted(table));
        }
        insert(table, rows, rewriter.replacingKnown(rows));
    }

    /** Leaves out the rows whose keys are there already. */
    public void insertNew(String table, Table rows) {
        insert(table, rows, rewriter.skippingKnown(rows));
    }

    /**
     * Deletes the rows that meet the condition, and then upserts, or appends if there is no key.
     *
     * @param condition DuckDB's SQL on the table's columns, which must not depend on chance
     * @param within by column, holds every row that can meet it. Files outside are not opened. It may be empty.
     */
    public void deleteAndInsert(String table, String condition, Map<String, Domain> within, Table rows) {
        add(table, rewriter.conforming(rows));
        add(table, rewriter.deleting(condition, within));
        insert(table, rows, rewriter.replacingKnown(rows));
    }

    public void drop(String table) {
        add(table, TableEdit::drop);
        mark(loadMark(table), null);
    }

    /** The name of the mark that says how far a table has been loaded, which goes when the table does. */
    public static String loadMark(String table) {
        return "load:" + Ascii.toLowerCase(table);
    }

    /** Sets a mark, or with null removes it. The commit fails if another publisher has changed it since {@link #base}. */
    public void mark(String mark, @Nullable String value) {
        Preconditions.checkArgument(value == null || value.length() <= MAX_MARK, "a mark is small");
        marks.put(mark, Optional.ofNullable(value));
    }

    /** The condition sees the version that is about to be published, and refuses it by throwing. */
    public void require(Consumer<Manifest> condition) {
        conditions.add(condition);
    }

    /** The work is done in the repository, in the transaction that publishes, and refuses that by throwing. */
    public void alongside(BiConsumer<Handle, Published> work) {
        companions.add(work);
    }

    public Published commit() {
        return commit(datasets.database::write);
    }

    public Published commit(Fence fence) {
        Preconditions.checkState(!committed, "it has been committed");
        // Steps remember their work, so the long part is done before other publishers have to wait.
        try (Version latest = latest()) {
            plan(latest.manifest());
        }
        Lock turn = datasets.turnAt(name);
        turn.lock();
        try {
            Optional<Published> published = Optional.empty();
            while (published.isEmpty()) {
                published = tryCommit(fence);
            }
            committed = true;
            datasets.announce(name);
            return published.get();
        } finally {
            turn.unlock();
        }
    }

    /** It removes no file, since a commit that seemed to fail may have gone through. The sweep knows. */
    @Override
    public void close() {
        datasets.stopRenewing(draft);
        base.close();
        duck.close();
        if (!committed) {
            abandon();
        }
    }

    void merge(String table, List<DataFile> files) {
        add(table, rewriter.merging(files));
    }

    /** False if the repository is down, and the draft is left to expire. */
    private boolean abandon() {
        try {
            datasets.pointers.endDraft(draft);
            return true;
        } catch (RekindleException unavailable) {
            return false;
        }
    }

    private void insert(String table, Table rows, TableEdit.Step keyed) {
        requireUnique(table, rows);
        add(table, rewriter.conforming(rows));
        add(table, rows.shape().key().isEmpty() ? edit -> edit.add(rows.files()) : keyed);
    }

    private void add(String table, TableEdit.Step step) {
        if (!TableShape.isName(table)) {
            throw new RekindleException(ErrorCode.INVALID_REQUEST, TableShape.NAME_RULE);
        }
        steps.computeIfAbsent(table, first -> new ArrayList<>()).add(step);
    }

    private void requireUnique(String table, Table rows) {
        if (!unique.containsAll(rows.files())) {
            for (Duplicates.Found found : duplicates(rows, false, 1)) {
                throw new RekindleException(
                        ErrorCode.BAD_DATA,
                        "%d of the rows for %s have the key %s.".formatted(found.rows(), table, found.key()));
            }
        }
    }

    private Version latest() {
        cancellation.throwIfCancelled();
        Version latest = datasets.open(name);
        if (!latest.head().id().equals(base.head().id())) {
            latest.close();
            throw Datasets.missing(name);
        }
        return latest;
    }

    private Optional<Published> tryCommit(Fence fence) {
        try (Version latest = latest()) {
            Plan plan = plan(latest.manifest());
            String blob = Drafts.newBlob(base.head().id(), draft, "json");
            datasets.manifests.write(blob, plan.manifest());
            cancellation.throwIfCancelled();
            Published published = new Published(plan.manifest().version(), plan.counts());
            fence.commit(handle -> {
                Pointers.swap(handle, latest.head(), blob, draft);
                companions.forEach(work -> work.accept(handle, published));
                return true;
            });
            return Optional.of(published);
        } catch (Pointers.OvertakenException e) {
            return Optional.empty();
        }
    }

    private Plan plan(Manifest before) {
        Map<String, String> nextMarks = marksAfter(before);
        Map<String, Table> tables = new TreeMap<>(before.tables());
        Map<String, List<Map<String, Bounds>>> touched = new TreeMap<>();
        Map<String, Published.Counts> counts = new TreeMap<>();
        boolean reshaped = false;
        for (Map.Entry<String, List<TableEdit.Step>> planned : steps.entrySet()) {
            String table = before.spellingOf(planned.getKey()).orElse(planned.getKey());
            TableEdit edit = new TableEdit(table, tables.remove(table));
            planned.getValue().forEach(step -> step.apply(edit));
            edit.result().ifPresent(result -> tables.put(table, result));
            if (edit.isReshaped()) {
                reshaped = true;
            } else if (!edit.touched().isEmpty()) {
                touched.put(table, edit.touched());
            }
            counts.put(table, edit.counts());
        }
        Manifest next = new Manifest(Manifest.FORMAT, before.version() + 1, tables, nextMarks, touched, reshaped);
        conditions.forEach(condition -> condition.accept(next));
        return new Plan(next, counts);
    }

    private Map<String, String> marksAfter(Manifest before) {
        Map<String, String> next = new TreeMap<>(before.marks());
        marks.forEach((mark, value) -> {
            if (!before.mark(mark).equals(base.manifest().mark(mark))) {
                throw new RekindleException(
                        ErrorCode.VERSION_CONFLICT,
                        "Another load has moved the mark %s since this one began.".formatted(mark));
            }
            value.ifPresentOrElse(text -> next.put(mark, text), () -> next.remove(mark));
        });
        return next;
    }
}
