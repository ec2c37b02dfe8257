package dev.rekindle.catalog.document;

import com.google.common.collect.ImmutableMap;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/** Reads and writes YAML. Reading only composes nodes, so no tag can construct anything. */
public final class YamlText {
    /** The scanner's time grows with the square of a line's length. */
    private static final int MAX_LINE = 256 * 1024;

    private static final int MAX_CHARACTERS = 8 << 20;
    private static final int MAX_ALIASES = 10_000;

    /** The parser's own messages can quote a value, so only these are passed on. */
    private static final Map<String, String> HINTS = ImmutableMap.<String, String>builder()
            .put("(TAB)", "indent with spaces, not tabs")
            .put("undefined alias", "an alias has no anchor. Quote text that starts with *")
            .put("cannot start any token", "quote text that starts with @, ` or %")
            .put("mapping values are not allowed", "check the indentation, and quote text that holds \": \"")
            .put("could not find expected ':'", "a field needs \": \" after its name")
            .put("unknown escape", "a backslash in double quotes starts an escape. Use single quotes")
            .put("unexpected end of stream", "a quote is not closed")
            .put("expected ','", "a bracket or a comma is missing, or text needs quotes")
            .put("<block end>", "check the indentation and the quotes")
            .put("<document start>", "documents are separated by a line with ---")
            .buildOrThrow();

    private int values;
    private long characters;

    private YamlText() {}

    /** Takes maps, lists and scalars. */
    public static String write(List<?> documents) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setExplicitStart(true);
        options.setSplitLines(false);
        options.setDereferenceAliases(true);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        return new Yaml(options).dumpAll(documents.iterator());
    }

    static List<Node> read(String text) {
        Iterator<String> lines = text.lines().iterator();
        for (int line = 1; lines.hasNext(); line++) {
            if (lines.next().length() > MAX_LINE) {
                throw new SyntaxException(line, "A line of YAML may have at most " + MAX_LINE + " characters.");
            }
        }
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(MAX_CHARACTERS);
        options.setNestingDepthLimit(Documents.MAX_DEPTH + 1);
        options.setMaxAliasesForCollections(MAX_ALIASES);
        YamlText reader = new YamlText();
        List<Node> documents = new ArrayList<>();
        try {
            for (var root : new Yaml(options).composeAll(new StringReader(text))) {
                documents.add(reader.value(root, line(root), 0));
            }
            return documents;
        } catch (MarkedYAMLException e) {
            throw malformed(e);
        } catch (ReaderException e) {
            int at = Math.max(0, text.indexOf(e.getCodePoint()));
            throw new SyntaxException(
                    (int) text.substring(0, at + 1).lines().count(),
                    "It has a control character. Save it as UTF-8, or as UTF-16 with a byte order mark.");
        } catch (YAMLException e) {
            throw Documents.tooComplex(0, " and " + MAX_ALIASES + " aliases");
        }
    }

    /** Counts as it goes, since a few aliases can stand for billions of values, or for a cycle. */
    private Node value(org.yaml.snakeyaml.nodes.Node node, int line, int depth) {
        characters += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        if (depth > Documents.MAX_DEPTH || ++values > Documents.MAX_VALUES || characters > MAX_CHARACTERS) {
            throw Documents.tooComplex(line, ", and " + MAX_CHARACTERS + " characters with its aliases written out");
        }
        if (!node.getTag().startsWith(Tag.PREFIX)) {
            throw new SyntaxException(line, "Tags are not supported. Quote text that starts with !.");
        }
        if (node instanceof ScalarNode scalar) {
            return new Node.Text(line, scalar.getTag().equals(Tag.NULL) ? null : scalar.getValue(), scalar.isPlain());
        }
        if (node instanceof SequenceNode sequence) {
            List<Node> items = new ArrayList<>();
            sequence.getValue().forEach(item -> items.add(value(item, line(item), depth + 1)));
            return new Node.Items(line, items);
        }
        return fields((MappingNode) node, line, depth);
    }

    private Node fields(MappingNode mapping, int line, int depth) {
        Map<String, Node> fields = new LinkedHashMap<>();
        List<Node> merged = new ArrayList<>();
        for (NodeTuple field : mapping.getValue()) {
            int at = line(field.getKeyNode());
            if (!(field.getKeyNode() instanceof ScalarNode name)) {
                throw new SyntaxException(at, "A field's name must be text. Quote text that starts with { or [.");
            }
            characters += name.getValue().length();
            Node value = value(field.getValueNode(), at, depth + 1);
            if (name.getTag().equals(Tag.MERGE)) {
                merged.addAll(value instanceof Node.Items several ? several.items() : List.of(value));
            } else if (fields.put(name.getValue(), value) != null) {
                throw SyntaxException.repeated(at, name.getValue());
            }
        }
        for (Node defaults : merged) {
            if (!(defaults instanceof Node.Fields shared)) {
                throw new SyntaxException(defaults.line(), "Only fields can be merged with <<.");
            }
            shared.fields().forEach(fields::putIfAbsent);
        }
        return new Node.Fields(line, fields);
    }

    private static int line(org.yaml.snakeyaml.nodes.Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private static SyntaxException malformed(MarkedYAMLException e) {
        String hint = HINTS.entrySet().stream()
                .filter(known -> String.valueOf(e.getProblem()).contains(known.getKey()))
                .map(known -> ": " + known.getValue())
                .findFirst()
                .orElse("");
        var mark = e.getProblemMark();
        return new SyntaxException(
                mark.getLine() + 1,
                "This is not valid YAML or JSON, at column %d%s.".formatted(mark.getColumn() + 1, hint));
    }
}
