package dev.rekindle.cuboids;

import dev.rekindle.core.change.RowChange;
import dev.rekindle.core.change.Sizes;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.cuboids.star.Axis;
import dev.rekindle.cuboids.star.Field;
import dev.rekindle.cuboids.star.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A copy of the columns that a cuboid needs of one dimension, by which a changed row of the fact is joined. */
final class Lookup {
    final Node node;
    final Axis.Met met;
    final List<Field> fields;

    private final Map<Value, List<@Nullable String>> rows = new HashMap<>();
    private final int key;
    private long bytes;

    Lookup(Node node, List<Field> fields) {
        this.node = node;
        this.met = Axis.Met.of(node);
        this.fields = fields;
        key = fields.indexOf(met.key().field());
    }

    /** Throws if the change leaves out one of them. */
    static List<@Nullable String> valuesOf(List<Field> fields, Map<String, @Nullable String> row) {
        List<@Nullable String> values = new ArrayList<>();
        for (Field field : fields) {
            if (!row.containsKey(field.name())) {
                throw new InexactException("A change does not give the value of " + field.name() + ".");
            }
            values.add(row.get(field.name()));
        }
        return values;
    }

    static long bytesPerRow(int fields) {
        return Sizes.OBJECT + 64L * fields;
    }

    long bytes() {
        return bytes;
    }

    /** {@code row} is in the order of the fields. */
    void add(List<@Nullable String> row) {
        String text = row.get(key);
        if (text != null) {
            if (rows.put(keyOf(text), row) != null) {
                throw new InexactException(met.key() + " is not unique.", met);
            }
            bytes += bytesPerRow(row.size()) + row.toString().length();
        }
    }

    @Nullable
    String text(String foreignKey, int field) {
        List<@Nullable String> row = rows.get(keyOf(foreignKey));
        return row == null ? null : row.get(field);
    }

    /** Whether an update leaves the copy right. That needs no more of the old row than its key. */
    boolean outlasts(RowChange update) {
        Field keyField = fields.get(key);
        List<@Nullable String> after = valuesOf(fields, update.after());
        String foreignKey = after.get(key);
        return foreignKey != null
                && areAlike(keyField, update.before().get(keyField.name()), foreignKey)
                && IntStream.range(0, fields.size())
                        .allMatch(i -> areAlike(fields.get(i), text(foreignKey, i), after.get(i)));
    }

    /** A number's scale counts too. */
    private static boolean areAlike(Field field, @Nullable String one, @Nullable String other) {
        ValueType type = field.valueType();
        if (one == null || other == null || type == ValueType.NUMBER) {
            return Objects.equals(one, other);
        }
        return Dictionary.valueOf(type, one).equals(Dictionary.valueOf(type, other));
    }

    private Value keyOf(String text) {
        return Dictionary.valueOf(met.key().valueType(), text);
    }
}
