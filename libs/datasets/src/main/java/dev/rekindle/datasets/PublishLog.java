package dev.rekindle.datasets;

import dev.rekindle.core.change.TableChanges;
import dev.rekindle.core.change.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells what each publish of one dataset changed. It reads the manifests, so no crash of a publisher can lose any. */
public final class PublishLog {
    /** Further behind than this, reading them all would take longer than filling the cache again. */
    private static final int MAX_BEHIND = 200;

    private final Datasets datasets;
    private final String name;
    private @Nullable Head last;

    public PublishLog(Datasets datasets, String name) {
        this.datasets = datasets;
        this.name = name;
    }

    /**
     * The publishes since the last call that returned, of which the first has none. It blocks.
     *
     * @return empty if anything may have changed, even the tables and their columns
     */
    public Optional<List<Transaction>> next() {
        Head now = datasets.head(name);
        Optional<List<Transaction>> changes = last == null ? Optional.of(List.of()) : between(last, now);
        last = now;
        return changes;
    }

    /** A repository that has been restored may have other versions under the same numbers. */
    private Optional<List<Transaction>> between(Head before, Head now) {
        if (now.equals(before)) {
            return Optional.of(List.of());
        }
        if (!now.id().equals(before.id())
                || now.version() <= before.version()
                || now.version() - before.version() > MAX_BEHIND
                || !datasets.pointers
                        .manifestOf(now.id(), before.version())
                        .equals(Optional.ofNullable(before.manifest()))) {
            return Optional.empty();
        }
        List<Transaction> publishes = new ArrayList<>();
        for (long version = before.version() + 1; version <= now.version(); version++) {
            Manifest manifest = datasets.manifest(now.id(), version).orElse(null);
            if (manifest == null || manifest.reshaped()) {
                return Optional.empty();
            }
            List<TableChanges> tables = new ArrayList<>();
            manifest.changes()
                    .forEach((table, ranges) ->
                            tables.add(new TableChanges(Manifest.tableName(table), List.of(), ranges)));
            publishes.add(Transaction.reported(tables, false));
        }
        return Optional.of(publishes);
    }
}
