package dev.rekindle.datasets;

import com.google.common.collect.Maps;
import dev.rekindle.core.Cancellation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Merges small files, and removes those that nothing needs. Both are safe beside any reader, publisher or other upkeep. */
public final class Upkeep {
    /** A table with fewer small files than this is left alone. */
    private static final int TOLERATED = 8;

    private final Datasets datasets;

    public Upkeep(Datasets datasets) {
        this.datasets = datasets;
    }

    /** Returns how many files it merged. No answer changes, so no result is dropped. */
    public int compact(String name, Cancellation cancellation) {
        Map<String, List<List<DataFile>>> runs;
        try (Version version = datasets.open(name)) {
            runs = Map.copyOf(Maps.transformValues(version.manifest().tables(), Upkeep::smallRuns));
        }
        int files = runs.values().stream()
                .flatMap(List::stream)
                .mapToInt(List::size)
                .sum();
        if (files > 0) {
            try (Publication publication = datasets.begin(name, cancellation)) {
                runs.forEach((table, groups) -> groups.forEach(group -> publication.merge(table, group)));
                publication.commit();
            }
        }
        return files;
    }

    /**
     * Returns how many files it removed. They are listed first, so the draft of each was already in the repository, and is
     * then found either still open, or published, or beyond publishing.
     */
    public int sweep(String id) {
        Set<String> unwanted = new HashSet<>(datasets.store.list(id));
        Pointers.Kept kept = datasets.pointers.expire(id);
        unwanted.removeIf(
                blob -> Drafts.owning(blob).map(kept.drafts()::contains).orElse(true));
        for (String manifest : kept.manifests()) {
            unwanted.remove(manifest);
        }
        for (String manifest : kept.manifests()) {
            if (!unwanted.isEmpty()) {
                datasets.manifests.readOnce(manifest).files().forEach(file -> unwanted.remove(file.name()));
            }
        }
        unwanted.forEach(datasets.local::delete);
        if (kept.manifests().isEmpty() && kept.drafts().isEmpty()) {
            datasets.pointers.forgetIfDeleted(id);
        }
        return unwanted.size();
    }

    /** Small files in their order, in groups that each make one file of the usual size at most. */
    private static List<List<DataFile>> smallRuns(Table table) {
        List<DataFile> small = table.files().stream()
                .filter(file -> file.rows() < Stager.FILE_ROWS / 4 && file.bytes() < Stager.FILE_BYTES / 4)
                .toList();
        List<List<DataFile>> runs = new ArrayList<>();
        long rows = Stager.FILE_ROWS;
        long bytes = 0;
        for (DataFile file : small.size() < TOLERATED ? List.<DataFile>of() : small) {
            if (rows + file.rows() > Stager.FILE_ROWS || bytes + file.bytes() > Stager.FILE_BYTES) {
                runs.add(new ArrayList<>());
                rows = 0;
                bytes = 0;
            }
            runs.get(runs.size() - 1).add(file);
            rows += file.rows();
            bytes += file.bytes();
        }
        runs.removeIf(run -> run.size() < 2);
        return runs;
    }
}
