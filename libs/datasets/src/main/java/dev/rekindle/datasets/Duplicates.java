package dev.rekindle.datasets;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.core.value.Domain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Finds keys that several rows have. Files are read together only where their ranges overlap, which bounds the memory. */
public final class Duplicates {
    private final Datasets datasets;
    private final Duck duck;

    /** {@code key} is written as {@code (id, day) = (7, 2030-01-31)}. */
    public record Found(String key, long rows, List<DataFile> files) {}

    private record Group(List<DataFile> files, Domain span) {}

    Duplicates(Datasets datasets, Duck duck) {
        this.datasets = datasets;
        this.duck = duck;
    }

    /** SQL for a row's key in words. */
    public static String keyText(TableShape shape) {
        return "%s || concat_ws(', ', %s) || ')'"
                .formatted(Duck.literal("(" + String.join(", ", shape.key()) + ") = ("), Duck.quoted(shape.key()));
    }

    List<Found> find(Table rows, boolean uniqueInEachFile, int most) {
        List<Found> found = new ArrayList<>();
        if (!rows.shape().key().isEmpty() && !rows.files().isEmpty()) {
            for (List<DataFile> group : groups(rows)) {
                if (found.size() < most && (group.size() > 1 || !uniqueInEachFile)) {
                    found.addAll(within(rows.with(group), uniqueInEachFile, most - found.size()));
                }
            }
        }
        return found;
    }

    /** No key is in two groups. Of the key's columns, the one that parts the files best is used. */
    private static List<List<DataFile>> groups(Table rows) {
        List<List<DataFile>> best = List.of(rows.files());
        for (String column : rows.shape().key()) {
            if (rows.files().stream().allMatch(file -> file.bounds().containsKey(column))) {
                List<List<DataFile>> groups = groupsBy(rows, column);
                best = groups.size() > best.size() ? groups : best;
            }
        }
        return best;
    }

    private static List<List<DataFile>> groupsBy(Table rows, String column) {
        List<Group> singles = rows.files().stream()
                .map(file -> new Group(
                        new ArrayList<>(List.of(file)),
                        requireNonNull(rows.keysIn(file).get(column))))
                .sorted(Comparator.comparing(
                        group -> requireNonNull(group.span().ranges().get(0).low())))
                .toList();
        Deque<Group> groups = new ArrayDeque<>();
        for (Group next : singles) {
            if (groups.isEmpty() || !groups.getLast().span().mayOverlap(next.span())) {
                groups.add(next);
            } else {
                Group last = groups.removeLast();
                last.files().addAll(next.files());
                groups.add(new Group(last.files(), last.span().union(next.span())));
            }
        }
        return groups.stream().map(Group::files).toList();
    }

    private List<Found> within(Table group, boolean uniqueInEachFile, int most) {
        String key = Duck.quoted(group.shape().key());
        try (Scan scan = datasets.scan(group)) {
            String suspects = scan.relation();
            if (uniqueInEachFile && group.shape().key().size() > 1) {
                // Where files hold whole customers or days, this leaves few rows.
                suspects += """
                         SEMI JOIN (SELECT %1$s FROM (SELECT DISTINCT %1$s, %2$s FROM %3$s) GROUP BY %1$s HAVING count(*) > 1)
                        USING (%1$s)""".formatted(
                        Duck.quoted(group.shape().key().get(0)), Duck.quoted(Scan.FILE), scan.relationWithFiles());
            }
            String repeated =
                    "SELECT %1$s FROM %2$s GROUP BY %1$s HAVING count(*) > 1 LIMIT %3$d".formatted(key, suspects, most);
            return duck.query(
                    """
                    SELECT %1$s, count(*), list(DISTINCT %2$s) FROM %3$s SEMI JOIN (%4$s) USING (%5$s)
                    GROUP BY %5$s ORDER BY %5$s""".formatted(
                            keyText(group.shape()), Duck.quoted(Scan.FILE), scan.relationWithFiles(), repeated, key),
                    row -> new Found(
                            row.getString(1),
                            row.getLong(2),
                            Stream.of((Object[]) row.getArray(3).getArray())
                                    .map(path -> scan.fileAt(path.toString()))
                                    .toList()));
        }
    }
}
