package dev.rekindle.cli.push;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/**
 * Turns XML files into CSV for each table, where a row starts with its file and line. A row waits until the values that it
 * takes from further on in its file are known. No DTD or entity is ever read. One thread uses it.
 */
final class XmlRows {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_TEXT = 4 << 20;
    private static final int MAX_WAITING = 500_000;
    private static final Set<String> STRICT_ENCODINGS = Set.of("UTF-8", "US-ASCII", "ISO-8859-1");

    /** Of the tables and of the slots, those that some file has had. */
    final BitSet tablesFound = new BitSet();

    final BitSet slotsFound = new BitSet();

    private final XmlPlan plan;
    private final XMLInputFactory parsers = new WstxInputFactory();
    private final Value[] values;
    private final Output[] outputs;
    private String file = "";
    private boolean lenient;

    /** Hears that the CSV has grown, between rows. */
    interface Overflow {
        void check() throws IOException, InterruptedException;
    }

    private static final class Value {
        @Nullable
        String text;

        boolean given;
        boolean settled;
    }

    @SuppressWarnings("ArrayRecordComponent") // There is one for every row, and none is compared.
    private record Row(int line, Value[] values) {}

    private static final class Output {
        final CsvBytes csv = new CsvBytes();
        final Deque<Row> waiting = new ArrayDeque<>();
        int beforeFile;
        boolean fileNamed;
    }

    XmlRows(XmlPlan plan) {
        this.plan = plan;
        values = new Value[plan.slots.size()];
        outputs = Stream.generate(Output::new).limit(plan.targets.size()).toArray(Output[]::new);
        parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        parsers.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        parsers.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        parsers.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, MAX_DEPTH);
        parsers.setProperty(WstxInputProperties.P_MAX_TEXT_LENGTH, MAX_TEXT);
    }

    /** Gives what is wrong with the file, if anything, and then keeps none of its rows that have not been taken. */
    Optional<String> read(String name, InputStream xml, Overflow overflow) throws IOException, InterruptedException {
        file = name;
        for (Output output : outputs) {
            output.beforeFile = output.csv.size();
            output.fileNamed = false;
        }
        XMLStreamReader reader = null;
        try {
            reader = parsers.createXMLStreamReader(xml);
            lenient = !STRICT_ENCODINGS.contains(String.valueOf(reader.getEncoding()));
            document(reader, overflow);
            reader.close();
            return Optional.empty();
        } catch (XMLStreamException e) {
            if (e.getCause() instanceof IOException failed
                    && !(failed instanceof CharConversionException || failed instanceof UnsupportedEncodingException)) {
                throw failed;
            }
            for (Output output : outputs) {
                output.csv.truncate(output.beforeFile);
                output.waiting.clear();
            }
            int line = e.getLocation() != null ? e.getLocation().getLineNumber() : reader == null ? 1 : lineOf(reader);
            return Optional.of("%s:%d: %s"
                    .formatted(
                            name,
                            line,
                            String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
        }
    }

    int size() {
        int size = 0;
        for (Output output : outputs) {
            size += output.csv.size();
        }
        return size;
    }

    /** The rows so far, by table. */
    List<byte[]> take() {
        List<byte[]> taken = new ArrayList<>();
        for (Output output : outputs) {
            taken.add(output.csv.take());
            output.beforeFile = 0;
            output.fileNamed = false;
        }
        return taken;
    }

    private void document(XMLStreamReader reader, Overflow overflow)
            throws XMLStreamException, IOException, InterruptedException {
        while (reader.hasNext()) {
            int event = reader.next();
            if (event == XMLStreamConstants.DTD
                    && !Objects.toString(reader.getText(), "").isBlank()) {
                throw new XMLStreamException("Its DOCTYPE declares entities or defaults, which are never read.");
            }
            if (event == XMLStreamConstants.START_ELEMENT) {
                XmlPlan.Element root = plan.document.children.get(reader.getLocalName());
                if (root == null) {
                    throw new XMLStreamException(
                            "The mapping has no path that starts at its root, /" + reader.getLocalName() + ".");
                }
                element(reader, root, overflow);
            }
        }
    }

    /** From its start tag to its end tag. It recurses no deeper than the mapping's paths. */
    private void element(XMLStreamReader reader, XmlPlan.Element element, Overflow overflow)
            throws XMLStreamException, IOException, InterruptedException {
        int line = element.rows.isEmpty() ? 0 : lineOf(reader);
        for (XmlPlan.Slot slot : element.scoped) {
            Value value = new Value();
            value.settled = slot.early();
            values[slot.index()] = value;
            if (slot.isFile()) {
                set(slot, file);
            }
        }
        boolean nil = attributes(reader, element);
        if (element.texts.isEmpty()) {
            content(reader, element, overflow);
        } else {
            String text = text(reader);
            for (XmlPlan.Slot slot : element.texts) {
                set(slot, nil ? null : text);
            }
        }
        if (element.scoped.isEmpty() && element.rows.isEmpty()) {
            return;
        }
        for (XmlPlan.Slot slot : element.scoped) {
            values[slot.index()].settled = true;
        }
        for (XmlPlan.Target target : element.rows) {
            Deque<Row> waiting = outputs[target.index()].waiting;
            waiting.add(new Row(
                    line,
                    Arrays.copyOfRange(
                            values,
                            target.first(),
                            target.first() + target.columns().size())));
            tablesFound.set(target.index());
            if (waiting.size() > MAX_WAITING) {
                throw new XMLStreamException("Over %d rows of %s come before a value that they need."
                        .formatted(MAX_WAITING, target.table()));
            }
        }
        for (Output output : outputs) {
            write(output);
        }
        overflow.check();
    }

    /** Returns whether the element says that it is NULL. */
    private boolean attributes(XMLStreamReader reader, XmlPlan.Element element) throws XMLStreamException {
        boolean nil = false;
        for (int i = 0, count = reader.getAttributeCount(); i < count; i++) {
            String name = reader.getAttributeLocalName(i);
            if (XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(reader.getAttributeNamespace(i))) {
                nil |= name.equals("nil")
                        && Set.of("true", "1")
                                .contains(reader.getAttributeValue(i).strip());
                continue;
            }
            List<XmlPlan.Slot> slots = element.attributes.get(name);
            for (int slot = 0; slots != null && slot < slots.size(); slot++) {
                set(slots.get(slot), reader.getAttributeValue(i));
            }
        }
        return nil;
    }

    private void content(XMLStreamReader reader, XmlPlan.Element element, Overflow overflow)
            throws XMLStreamException, IOException, InterruptedException {
        for (int unmapped = 0; unmapped >= 0; ) {
            int event = reader.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                XmlPlan.Element child = unmapped > 0 ? null : element.children.get(reader.getLocalName());
                if (child == null) {
                    unmapped++;
                } else {
                    element(reader, child, overflow);
                }
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                unmapped--;
            }
        }
    }

    private static String text(XMLStreamReader reader) throws XMLStreamException {
        String name = reader.getLocalName();
        String first = "";
        StringBuilder more = null;
        for (int event = reader.next(); event != XMLStreamConstants.END_ELEMENT; event = reader.next()) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                throw new XMLStreamException("<%s> is the value of a column, but has elements in it.".formatted(name));
            }
            if (event == XMLStreamConstants.COMMENT || event == XMLStreamConstants.PROCESSING_INSTRUCTION) {
                continue;
            }
            if (first.isEmpty()) {
                first = reader.getText();
            } else {
                more = (more == null ? new StringBuilder(first) : more).append(reader.getText());
                if (more.length() > MAX_TEXT) {
                    throw new XMLStreamException("<%s> has over %d characters.".formatted(name, MAX_TEXT));
                }
            }
        }
        return more == null ? first : more.toString();
    }

    private void set(XmlPlan.Slot slot, @Nullable String text) throws XMLStreamException {
        Value value = values[slot.index()];
        if (value.given) {
            throw new XMLStreamException(
                    "Column %s has more than one value at %s.".formatted(slot.column(), slot.path()));
        }
        if (lenient && text != null && text.indexOf('\ufffd') >= 0) {
            throw new XMLStreamException("It has bytes that are not of the encoding that it declares.");
        }
        value.text = text;
        value.given = true;
        value.settled = true;
        slotsFound.set(slot.index());
    }

    private void write(Output output) {
        CsvBytes csv = output.csv;
        for (Row row = output.waiting.peek(); row != null && isSettled(row); row = output.waiting.peek()) {
            output.waiting.remove();
            if (!output.fileNamed) {
                csv.field(file);
                output.fileNamed = true;
            }
            csv.mark(',');
            csv.number(row.line());
            for (Value value : row.values()) {
                csv.mark(',');
                if (value.text != null) {
                    csv.field(value.text);
                }
            }
            csv.mark('\n');
        }
    }

    private static boolean isSettled(Row row) {
        for (Value value : row.values()) {
            if (!value.settled) {
                return false;
            }
        }
        return true;
    }

    private static int lineOf(XMLStreamReader reader) {
        return Math.max(0, reader.getLocation().getLineNumber());
    }
}
