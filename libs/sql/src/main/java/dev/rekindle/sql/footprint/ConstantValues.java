package dev.rekindle.sql.footprint;

import static java.util.stream.Collectors.joining;

import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Value;
import dev.rekindle.core.value.ValueType;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.footprint.Constant.Element;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One query's constants, worked out by the source in one statement that reads no table. */
final class ConstantValues {
    /** Longer lists cost more to follow than they are likely to save. */
    private static final int MAX_ELEMENTS = 20_000;

    private final IdentityHashMap<Constant, List<Element>> elements = new IdentityHashMap<>();

    /** With no source to ask. */
    ConstantValues(List<Constant> constants, List<Token> statement) {
        constants.forEach(constant -> Optional.ofNullable(constant.literals(statement))
                .filter(found -> found.size() <= MAX_ELEMENTS)
                .ifPresent(found -> elements.put(constant, found)));
    }

    ConstantValues(List<Constant> constants, List<Token> statement, Evaluator evaluator) {
        Map<String, List<Element>> bySql = new LinkedHashMap<>();
        IdentityHashMap<Constant, List<Element>> pending = new IdentityHashMap<>();
        for (Constant constant : constants) {
            Element plain = constant.plain(statement);
            if (plain == null) {
                pending.put(constant, bySql.computeIfAbsent(constant.elements(statement), sql -> new ArrayList<>()));
            } else {
                elements.put(constant, List.of(plain));
            }
        }
        if (pending.isEmpty()) {
            return;
        }
        List<String> selects = List.copyOf(bySql.keySet());
        List<List<String>> rows = evaluator.rows(IntStream.range(0, selects.size())
                .mapToObj(i -> "select " + i + ", " + selects.get(i))
                .collect(joining(" union all ", "", " limit " + (MAX_ELEMENTS + 1))));
        if (rows != null && rows.size() <= MAX_ELEMENTS) {
            List<List<Element>> lists = List.copyOf(bySql.values());
            for (List<String> row : rows) {
                lists.get(Integer.parseInt(row.get(0)))
                        .add(new Element(row.get(1), row.get(2).equals("t") ? null : row.get(3)));
            }
            elements.putAll(pending);
        }
    }

    /** For a boolean constant. */
    boolean mayBe(Constant constant, boolean truth) {
        List<Element> found = elements.get(constant);
        return found == null || Boolean.toString(truth).equals(found.get(0).text());
    }

    /** The constant's elements, or null unless the source compares each with this type just as its scale does. */
    @Nullable
    Domain comparedWith(SqlType type, Comparison comparison, Constant constant) {
        List<Element> found = elements.get(constant);
        if (found == null) {
            return null;
        }
        ValueType scale = found.isEmpty()
                ? type.scale()
                : sharedScale(type, comparison, found.get(0).type());
        if (scale == null) {
            return null;
        }
        List<Value> values = new ArrayList<>();
        for (Element element : found) {
            if (element.text() != null) {
                Value value = scale.parse(element.text());
                if (value == null || !isUnambiguous(type, element.text(), value)) {
                    return null;
                }
                values.add(value);
            }
        }
        return Domain.of(scale, values).withNull(values.size() < found.size());
    }

    /** For a constant of one element. Null if that is NULL, or is not compared with this type as plain text. */
    @Nullable
    String textComparedWith(SqlType type, Constant constant) {
        Domain texts = comparedWith(type, Comparison.EQUAL, constant);
        Value text = texts == null ? null : texts.point();
        return text == null ? null : text.rest();
    }

    private static @Nullable ValueType sharedScale(SqlType type, Comparison comparison, String constantType) {
        SqlType other = SqlType.of(constantType);
        if (type.isTime()) {
            return other.isTime() ? other.scale() : null;
        }
        boolean shared = (other.hasEquality() && other.scale() == type.scale())
                || switch (type) {
                    case DATE_PART -> constantType.equals("double precision");
                    case TEXT, SORTED_TEXT -> constantType.equals("name") && !comparison.needsOrder();
                    case PADDED_TEXT, CASELESS_TEXT -> other == SqlType.TEXT;
                    case ENUM -> true;
                    default -> false;
                };
        return shared ? type.scale() : null;
    }

    /** Whether trailing spaces count, and whether a fraction is rounded to a float, depends on the operator chosen. */
    private static boolean isUnambiguous(SqlType type, String text, Value value) {
        return switch (type) {
            case PADDED_TEXT -> !text.endsWith(" ");
            case DATE_PART ->
                value.finite() && value.rest().isEmpty() && Math.abs(value.whole()) <= CalendarStep.MAX_YEAR;
            default -> true;
        };
    }
}
