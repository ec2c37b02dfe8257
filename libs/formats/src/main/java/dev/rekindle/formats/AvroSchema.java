package dev.rekindle.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Decodes Avro into the tree that Kafka Connect's JSON would have had. It walks the schema itself, because Avro's datum
 * readers allocate whatever length a damaged record states.
 */
final class AvroSchema {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int MAX_DEPTH = 100;

    private final Schema schema;
    private final RowSchema rows;

    AvroSchema(String text) {
        try {
            schema = new Schema.Parser(NameValidator.NO_VALIDATION)
                    .setValidateDefaults(false)
                    .parse(text);
            Schema.Field after = schema.getField("after");
            Schema inner = after == null ? schema : withoutNull(after.schema());
            Schema row = inner.getType() == Schema.Type.RECORD ? inner : schema;
            Map<String, RowSchema.Column> columns = new HashMap<>();
            row.getFields().forEach(field -> columns.put(field.name(), columnOf(field)));
            rows = new RowSchema(row.getFullName(), columns);
        } catch (RuntimeException e) {
            throw new UnreadableException("Its schema in the registry is not that of an Avro record.");
        }
    }

    Payload decode(byte[] bytes, int from) {
        try {
            BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, from, bytes.length - from, null);
            JsonNode value = new Reading(in, bytes.length).value(schema, 0);
            if (!in.isEnd()) {
                throw new IOException("bytes are left over");
            }
            return new Payload(value, rows);
        } catch (IOException | RuntimeException e) {
            throw new UnreadableException("It does not fit its Avro schema.");
        }
    }

    private static RowSchema.Column columnOf(Schema.Field field) {
        Schema type = withoutNull(field.schema());
        String primitive =
                switch (type.getType()) {
                    case INT -> "int32";
                    case LONG -> "int64";
                    default -> type.getType().getName();
                };
        JsonNode declared = Json.MAPPER.valueToTree(type.getObjectProps());
        JsonNode fallback = declared.get("connect.default");
        if (fallback == null && field.hasDefaultValue() && field.defaultVal() != Schema.NULL_VALUE) {
            fallback = Json.MAPPER.valueToTree(field.defaultVal());
        }
        if (fallback != null && fallback.isTextual() && type.getType() == Schema.Type.BYTES) {
            fallback = NODES.binaryNode(fallback.textValue().getBytes(ISO_8859_1));
        }
        return RowSchema.Column.of(
                declared.path("connect.name")
                        .asText(declared.path("logicalType").asText(primitive)),
                declared.path("connect.parameters"),
                field.schema().isNullable(),
                fallback);
    }

    private static Schema withoutNull(Schema type) {
        List<Schema> others = !type.isUnion()
                ? List.of()
                : type.getTypes().stream().filter(one -> !one.isNullable()).toList();
        return others.size() == 1 ? others.get(0) : type;
    }

    private static final class Reading {
        private final BinaryDecoder in;
        private final int length;
        /** Some values take no bytes, so the length alone does not bound them. */
        private long valuesLeft;

        Reading(BinaryDecoder in, int length) {
            this.in = in;
            this.length = length;
            this.valuesLeft = 1_000 + 4L * length;
        }

        JsonNode value(Schema type, int depth) throws IOException {
            if (depth > MAX_DEPTH || valuesLeft-- == 0) {
                throw new IOException("too many values");
            }
            return switch (type.getType()) {
                case NULL -> NODES.nullNode();
                case BOOLEAN -> NODES.booleanNode(in.readBoolean());
                case INT, LONG -> NODES.numberNode(in.readLong());
                case FLOAT -> NODES.numberNode(in.readFloat());
                case DOUBLE -> NODES.numberNode(in.readDouble());
                case STRING -> NODES.textNode(text());
                case BYTES -> NODES.binaryNode(bytes(in.readLong()));
                case FIXED -> NODES.binaryNode(bytes(type.getFixedSize()));
                case ENUM -> NODES.textNode(type.getEnumSymbols().get(in.readEnum()));
                case UNION -> value(type.getTypes().get(in.readIndex()), depth + 1);
                case RECORD -> {
                    ObjectNode fields = NODES.objectNode();
                    for (Schema.Field field : type.getFields()) {
                        fields.set(field.name(), value(field.schema(), depth + 1));
                    }
                    yield fields;
                }
                case ARRAY -> {
                    ArrayNode items = NODES.arrayNode();
                    for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
                        items.add(value(type.getElementType(), depth + 1));
                    }
                    yield items;
                }
                case MAP -> {
                    ObjectNode entries = NODES.objectNode();
                    for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
                        entries.set(text(), value(type.getValueType(), depth + 1));
                    }
                    yield entries;
                }
            };
        }

        private String text() throws IOException {
            return new String(bytes(in.readLong()), UTF_8);
        }

        private byte[] bytes(long size) throws IOException {
            if (size < 0 || size > length) {
                throw new IOException("longer than the record");
            }
            byte[] bytes = new byte[(int) size];
            in.readFixed(bytes);
            return bytes;
        }
    }
}
