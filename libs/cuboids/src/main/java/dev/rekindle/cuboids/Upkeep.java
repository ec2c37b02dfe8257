package dev.rekindle.cuboids;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.change.ChangeSummary;
import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.change.Snapshot;
import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.change.Transaction;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.cuboids.star.Attribute;
import dev.rekindle.cuboids.star.Field;
import dev.rekindle.cuboids.star.Needs;
import dev.rekindle.cuboids.star.Node;
import dev.rekindle.cuboids.star.StarQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies commits to a cuboid's contents, and knows which parts of them are not right. It has no lock.
 *
 * <p>A part is a set of values of the partition. A change that cannot be applied exactly makes its part stale, or throws if no
 * part can be named. While a part is loaded, its commits wait, and those that the load's snapshot missed are applied after it.
 */
final class Upkeep {
    private static final long MAX_BACKLOG = 32L << 20;

    private final Needs needs;
    private final Contents contents;
    private final @Nullable Attribute partition;
    private final List<Transaction> backlog = new ArrayList<>();
    private long backlogSize;
    private boolean built;
    private Domain stale;
    private Domain loading;

    Upkeep(Needs needs, Contents contents) {
        this.needs = needs;
        this.contents = contents;
        partition = needs.partition().orElse(null);
        stale = Domain.none(partition == null ? ValueType.LOCAL_TIME : partition.valueType());
        loading = stale;
    }

    boolean isBuilt() {
        return built;
    }

    boolean isWhole() {
        return built && stale.holdsNothing() && loading.holdsNothing();
    }

    /** Whether every row that may bear on the query is right. Join keys cannot show that, since they may be newer than this. */
    boolean isRightFor(StarQuery star, Footprint query) {
        if (!built || isWhole()) {
            return built;
        }
        List<ChangeSummary> doubt = List.of(
                new ChangeSummary(Map.of(requireNonNull(partition).field().name(), stale.union(loading)), null));
        return !star.relates(partition)
                && !query.mayBeAffectedBy(Transaction.reported(
                        needs.fact().relation().members().stream()
                                .map(table -> new TableChanges(table, List.of(), doubt))
                                .toList(),
                        false));
    }

    void apply(Transaction commit) {
        if (!built || !loading.holdsNothing()) {
            backlog.add(commit);
            backlogSize += Sizes.of(commit);
            if (backlogSize > MAX_BACKLOG) {
                throw new InexactException("Too much changed while it was being built.");
            }
        }
        if (built) {
            applyToDimensions(commit);
            applyToFact(commit, loading.complement());
        }
    }

    /** Empties what is stale, which is to be loaded next, and returns that. */
    Domain beginRepair() {
        loading = stale;
        stale = Domain.none(stale.type());
        contents.empty(requireNonNull(partition), loading);
        return loading;
    }

    /** Every commit that the snapshot sees must have been offered to {@link #apply} by now. */
    void endLoad(Snapshot snapshot) {
        boolean first = !built;
        Domain loaded = first ? Domain.all(stale.type()) : loading;
        built = true;
        if (first && partition != null) {
            contents.cells.sortBy(
                    contents.axes.indexOf(partition),
                    contents.dictionaryOf(partition).size());
        }
        loading = Domain.none(stale.type());
        for (Transaction commit : backlog) {
            if (!snapshot.sees(commit.id())) {
                if (first) {
                    applyToDimensions(commit);
                }
                applyToFact(commit, loaded);
            }
        }
        backlog.clear();
        backlogSize = 0;
    }

    private void applyToDimensions(Transaction commit) {
        for (Lookup lookup : contents.lookups) {
            for (TableChanges changes : changesTo(lookup.node, commit)) {
                if (changes.summaries().stream().anyMatch(summary -> bearsOn(lookup.fields, summary.changed()))) {
                    throw changed(lookup);
                }
                changes.rows().stream()
                        .filter(row -> bearsOn(lookup.fields, row.changed()))
                        .forEach(row -> applyTo(lookup, row));
            }
        }
    }

    /** A new key changes no cell, unless some row has been waiting for one. */
    private void applyTo(Lookup lookup, RowChange row) {
        if (row.kind() == RowChange.Kind.INSERT
                && row.times() == 1
                && isWhole()
                && contents.dictionaryOf(lookup.met).find(false).isEmpty()) {
            lookup.add(Lookup.valuesOf(lookup.fields, row.after()));
        } else if (row.kind() != RowChange.Kind.UPDATE || !lookup.outlasts(row)) {
            throw changed(lookup);
        }
    }

    /** Rows that occur twice are listed once, so their order is lost. With all arrivals first, none leaves too early. */
    private void applyToFact(Transaction commit, Domain part) {
        List<RowChange> rows = new ArrayList<>();
        for (TableChanges changes : changesTo(needs.fact(), commit)) {
            changes.summaries().stream()
                    .filter(summary -> bearsOn(contents.factFields, summary.changed()))
                    .forEach(summary -> spoil(summary, part));
            changes.rows().stream().filter(this::changesCells).forEach(rows::add);
        }
        for (RowChange row : rows) {
            if (row.kind() == RowChange.Kind.TRUNCATE) {
                throw new InexactException(needs.fact() + " was truncated.");
            } else if (row.kind() != RowChange.Kind.DELETE) {
                add(row.after(), row.times(), part);
            }
        }
        for (RowChange row : rows) {
            if (row.kind() != RowChange.Kind.INSERT) {
                add(row.before(), -row.times(), part);
            }
        }
    }

    private boolean changesCells(RowChange row) {
        return bearsOn(contents.factFields, row.changed());
    }

    private void add(Map<String, @Nullable String> row, int times, Domain part) {
        if (partition == null) {
            contents.add(row, times);
            return;
        }
        String text = Lookup.valuesOf(List.of(partition.field()), row).get(0);
        Domain place = text == null
                ? Domain.onlyNull(part.type())
                : Domain.of(part.type(), List.of(Dictionary.valueOf(part.type(), text)));
        try {
            if (part.mayOverlap(place) && !stale.mayOverlap(place)) {
                contents.add(row, times);
            }
        } catch (InexactException e) {
            if (e.part != null) {
                throw e;
            }
            stale = stale.union(place);
        }
    }

    private void spoil(ChangeSummary summary, Domain part) {
        Domain touched = partition == null
                ? null
                : summary.values().get(partition.field().name());
        if (touched == null || touched.type() != part.type()) {
            throw new InexactException("A change to " + needs.fact() + " could not be placed in time.");
        }
        stale = stale.union(touched.intersect(part));
    }

    private static List<TableChanges> changesTo(Node node, Transaction commit) {
        return commit.changes().stream()
                .filter(changes -> node.relation().members().contains(changes.table()))
                .toList();
    }

    private static boolean bearsOn(List<Field> fields, @Nullable Set<String> changed) {
        return changed == null || fields.stream().anyMatch(field -> changed.contains(field.name()));
    }

    private static InexactException changed(Lookup lookup) {
        return new InexactException(lookup.node + " has changed.");
    }
}
