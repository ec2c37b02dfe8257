package dev.rekindle.cli.push;

import static java.util.Objects.requireNonNull;

import dev.rekindle.client.PushClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A mapping laid over the tables' columns, as a tree of the elements that matter. Each column has a <em>slot</em>, which is
 * emptied when its scope starts: the deepest element that holds both the column's value and the row.
 */
final class XmlPlan {
    final Element document = new Element();
    final List<Target> targets = new ArrayList<>();
    final List<Slot> slots = new ArrayList<>();

    /** A table, whose slots follow one another from {@code first}. */
    record Target(int index, String table, String path, List<String> columns, int first) {}

    /** One that is {@code early} is known once its scope's start tag has been read. */
    record Slot(int index, String column, String path, boolean early, boolean isFile) {}

    static final class Element {
        final Map<String, Element> children = new HashMap<>();
        final Map<String, List<Slot>> attributes = new HashMap<>();
        final List<Slot> texts = new ArrayList<>();
        final List<Slot> scoped = new ArrayList<>();
        final List<Target> rows = new ArrayList<>();
    }

    XmlPlan(XmlMapping mapping, Map<String, PushClient.Table> tables) {
        mapping.tables().forEach((name, rows) -> {
            String table = tables.keySet().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow();
            add(
                    table,
                    rows,
                    requireNonNull(tables.get(table)).columns().stream()
                            .map(PushClient.Column::name)
                            .toList());
        });
    }

    private void add(String table, XmlMapping.Rows rows, List<String> columns) {
        Map<String, XmlMapping.Source> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        given.putAll(rows.columns());
        given.forEach((column, source) -> {
            if (columns.stream().noneMatch(column::equalsIgnoreCase)) {
                throw new IllegalArgumentException("%s: %s has no column %s, only %s."
                        .formatted(source.where(), table, column, String.join(", ", columns)));
            }
        });
        Target target = new Target(targets.size(), table, pathOf(rows.elements()), columns, slots.size());
        targets.add(target);
        Element row = at(rows.elements());
        row.rows.add(target);
        for (String column : columns) {
            XmlMapping.Source source = given.get(column);
            if (source == null) {
                Slot slot = slot(row, column, "%1$s/%2$s or %1$s/@%2$s".formatted(target.path(), column), false, false);
                row.attributes
                        .computeIfAbsent(column, name -> new ArrayList<>())
                        .add(slot);
                row.children
                        .computeIfAbsent(column, name -> new Element())
                        .texts
                        .add(slot);
            } else if (source.elements().isEmpty()) {
                slot(row, column, XmlMapping.FILE, true, true);
            } else {
                add(column, source, rows.elements());
            }
        }
    }

    private void add(String column, XmlMapping.Source source, List<String> row) {
        List<String> elements = source.elements();
        int shared = 0;
        while (shared < Math.min(row.size(), elements.size()) && row.get(shared).equals(elements.get(shared))) {
            shared++;
        }
        if (shared == 0) {
            throw new IllegalArgumentException(
                    "%s: The path must start at /%s, as that of the rows does.".formatted(source.where(), row.get(0)));
        }
        String attribute = source.attribute();
        String path = pathOf(elements) + (attribute == null ? "" : "/@" + attribute);
        Slot slot =
                slot(at(row.subList(0, shared)), column, path, attribute != null && shared == elements.size(), false);
        Element holder = at(elements);
        (attribute == null ? holder.texts : holder.attributes.computeIfAbsent(attribute, name -> new ArrayList<>()))
                .add(slot);
    }

    private Slot slot(Element scope, String column, String path, boolean early, boolean isFile) {
        Slot slot = new Slot(slots.size(), column, path, early, isFile);
        slots.add(slot);
        scope.scoped.add(slot);
        return slot;
    }

    private Element at(List<String> names) {
        Element element = document;
        for (String name : names) {
            element = element.children.computeIfAbsent(name, absent -> new Element());
        }
        return element;
    }

    private static String pathOf(List<String> elements) {
        return "/" + String.join("/", elements);
    }
}
