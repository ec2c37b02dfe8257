package dev.rekindle.cli.push;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A mapping file: which elements are the rows of each table, and where their columns are. */
public record XmlMapping(Map<String, Rows> tables) {
    /** Stands for the name of the XML file, in place of a path. */
    static final String FILE = "$file";

    private static final String NAME = "(?:[\\p{L}_][\\p{L}\\p{M}\\p{N}._-]*:)?([\\p{L}_][\\p{L}\\p{M}\\p{N}._-]*)";
    private static final Pattern STEP = Pattern.compile("(@?)" + NAME);

    /** {@code where} is the place in the mapping file, for messages. */
    record Rows(String where, List<String> elements, Map<String, Source> columns) {}

    /**
     * Where a value is, from the root. Without any element it is the file's name.
     *
     * @param attribute of the last element, or null for that element's text
     */
    record Source(
            String where, List<String> elements, @Nullable String attribute) {}

    public static XmlMapping read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(file + " does not exist.");
        }
        try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
            Node root = new Yaml().compose(text);
            if (root == null) {
                throw new IOException(file + " is empty.");
            }
            Map<String, Rows> tables = new LinkedHashMap<>();
            fields(file, required(file, root, fields(file, root, "tables"), "tables"))
                    .forEach((table, node) -> tables.put(table, rows(file, node)));
            if (tables.isEmpty()) {
                throw fault(file, root, "Name at least one table.");
            }
            return new XmlMapping(tables);
        } catch (MarkedYAMLException e) {
            String advice = String.valueOf(e.getProblem()).contains("'@'")
                    ? " Put quotes around a path that starts with @."
                    : "";
            throw new IOException(
                    "%s:%d: It is not YAML: %s.%s"
                            .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem(), advice),
                    e);
        } catch (YAMLException e) {
            throw new IOException("%s is not YAML in UTF-8 (%s).".formatted(file, e.getMessage()), e);
        }
    }

    private static Rows rows(Path file, Node node) {
        Map<String, Node> fields = fields(file, node, "rows", "columns");
        Node rowsNode = required(file, node, fields, "rows");
        Source rows = source(file, rowsNode, List.of());
        if (rows.attribute() != null || rows.elements().isEmpty()) {
            throw fault(file, rowsNode, "The rows must be elements, such as /client/holdings/holding.");
        }
        Map<String, Source> columns = new LinkedHashMap<>();
        Node listed = fields.get("columns");
        if (listed != null) {
            fields(file, listed).forEach((column, path) -> columns.put(column, source(file, path, rows.elements())));
        }
        return new Rows(where(file, node), rows.elements(), columns);
    }

    private static Source source(Path file, Node node, List<String> row) {
        String path =
                node instanceof ScalarNode scalar ? scalar.getValue().strip().replaceFirst("/text\\(\\)$", "") : "";
        if (path.equals(FILE)) {
            return new Source(where(file, node), List.of(), null);
        }
        List<String> elements = new ArrayList<>(path.startsWith("/") ? List.of() : row);
        String attribute = null;
        for (String step : path.replaceFirst("^/", "").split("/", -1)) {
            var name = STEP.matcher(step);
            if (attribute == null && step.equals("..") && elements.size() > 1) {
                elements.remove(elements.size() - 1);
            } else if (attribute == null && name.matches() && name.group(1).isEmpty()) {
                elements.add(name.group(2));
            } else if (attribute == null && name.matches() && !elements.isEmpty()) {
                attribute = name.group(2);
            } else if (attribute != null || !step.equals(".") || elements.isEmpty()) {
                throw fault(
                        file,
                        node,
                        "A path is names of elements, . and .., with / between them, and may end in an @attribute.");
            }
        }
        return new Source(where(file, node), elements, attribute);
    }

    /** With no names given, it may have any. */
    private static Map<String, Node> fields(Path file, Node node, String... names) {
        if (!(node instanceof MappingNode mapping)) {
            throw fault(file, node, "It must have fields, as in {name: value}.");
        }
        Map<String, Node> fields = new LinkedHashMap<>();
        for (NodeTuple field : mapping.getValue()) {
            String name = field.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
            if (names.length > 0 && !List.of(names).contains(name)) {
                throw fault(
                        file,
                        field.getKeyNode(),
                        "There is no field \"%s\". The fields are: %s.".formatted(name, String.join(", ", names)));
            }
            if (fields.keySet().stream().anyMatch(name::equalsIgnoreCase)) {
                throw fault(file, field.getKeyNode(), "\"%s\" is given twice.".formatted(name));
            }
            fields.put(name, field.getValueNode());
        }
        return fields;
    }

    private static Node required(Path file, Node parent, Map<String, Node> fields, String name) {
        return Optional.ofNullable(fields.get(name))
                .orElseThrow(() -> fault(file, parent, "The field \"" + name + "\" is required."));
    }

    private static IllegalArgumentException fault(Path file, Node node, String message) {
        return new IllegalArgumentException(where(file, node) + ": " + message);
    }

    private static String where(Path file, Node node) {
        return file + ":" + (node.getStartMark().getLine() + 1);
    }
}
