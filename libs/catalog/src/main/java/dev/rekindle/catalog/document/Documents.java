package dev.rekindle.catalog.document;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.google.common.io.CharStreams;
import dev.rekindle.catalog.Fault;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Splits a file into documents. */
public final class Documents {
    static final int MAX_DEPTH = 16;
    static final int MAX_VALUES = 500_000;

    private Documents() {}

    /** Reads YAML or JSON, with any number of documents and of lists of them. What it cannot read becomes faults. */
    public static List<Document> read(String file, byte[] content, List<Fault> faults) {
        List<Document> documents = new ArrayList<>();
        try {
            for (Node top : values(decode(content))) {
                for (Node node : listed(top)) {
                    if (node instanceof Node.Fields fields) {
                        documents.add(new Document(file, fields));
                    } else if (!Node.isAbsent(node)) {
                        throw new SyntaxException(node.line(), "A definition has fields, such as kind and name.");
                    }
                }
            }
        } catch (SyntaxException e) {
            faults.add(new Fault(file, e.line, "", "", String.valueOf(e.getMessage())));
        }
        return documents;
    }

    /** Reads what {@link JsonText#write} made of one document. */
    public static Document stored(String json) {
        return new Document("", root(json));
    }

    /** The same as maps, lists and strings, with nothing taken out. */
    public static Map<String, @Nullable Object> storedWithFaults(String json) {
        return root(json).plain();
    }

    private static Node.Fields root(String json) {
        try {
            return (Node.Fields) JsonText.read(json).get(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static SyntaxException tooComplex(int line, String more) {
        return new SyntaxException(
                line,
                "A file may have at most %d levels of nesting, %d values%s.".formatted(MAX_DEPTH, MAX_VALUES, more));
    }

    /** A page of a JSON listing is taken for its items. */
    private static List<Node> listed(Node top) {
        Node list = top instanceof Node.Fields page
                        && Set.of("items", "next").containsAll(page.fields().keySet())
                ? page.fields().getOrDefault("items", top)
                : top;
        return list instanceof Node.Items items ? items.items() : List.of(top);
    }

    private static String decode(byte[] content) {
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(content))) {
            return CharStreams.toString(reader);
        } catch (IOException e) {
            throw new SyntaxException(0, "It is not UTF-8, or UTF-16 with a byte order mark. Save it as UTF-8.");
        }
    }

    /** JSON may be indented with tabs or be one long line, which YAML may not. */
    private static List<Node> values(String text) {
        try {
            return JsonText.read(text);
        } catch (StreamConstraintsException e) {
            throw tooComplex(0, " and 1000 digits in a number");
        } catch (IOException notJson) {
            return YamlText.read(text);
        }
    }
}
