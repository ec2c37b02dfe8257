package dev.rekindle.sql.tree;

import dev.rekindle.sql.Words;
import java.util.Map;
import java.util.Set;

/**
 * The target of a cast.
 *
 * @param name as {@code pg_type} has it for the common built-in types, and empty for any other
 * @param modified it has a length or a precision, so the cast may cut or round
 */
public record TypeName(String name, boolean modified, boolean array) {
    private static final Set<String> COMMON = Words.of("""
            bool bpchar date float4 float8 int2 int4 int8 interval json jsonb name numeric text time timestamp
            timestamptz uuid varchar""");
    private static final Map<String, String> SYNONYMS = Map.of(
            "smallint",
            "int2",
            "int",
            "int4",
            "integer",
            "int4",
            "bigint",
            "int8",
            "decimal",
            "numeric",
            "boolean",
            "bool",
            "real",
            "float4",
            "float",
            "float8");
    private static final Set<String> INTERVAL_FIELDS = Words.of("year month day hour minute second");

    /** The first words of the types whose names can run on. */
    static final Set<String> LONG_NAMES = Words.of("bit char character double interval time timestamp");

    static TypeName read(Cursor in) {
        TypeName element = readElement(in);
        if (element.name.equals("interval")) {
            skipIntervalFields(in);
        }
        boolean array = in.take("array");
        while (in.take("[")) {
            in.takeNumber();
            in.expect("]");
            array = true;
        }
        return new TypeName(element.name, element.modified, array);
    }

    static TypeName readElement(Cursor in) {
        boolean quoted = !in.atWord();
        String name = in.name();
        if (in.take(".")) {
            String inSchema = in.label();
            name = name.equals(Expression.Call.BUILT_IN) ? inSchema : "";
        } else if (!quoted) {
            name = standardName(name, in);
        }
        boolean modified = name.equals("character");
        if (in.take("(")) {
            while (in.takeNumber() || in.take(",")) {
                modified = true;
            }
            in.expect(")");
        }
        if (in.take("with", "time", "zone")) {
            name += "tz";
        }
        in.take("without", "time", "zone");
        name = name.equals("character") ? "bpchar" : name;
        return new TypeName(COMMON.contains(name) ? name : "", modified, false);
    }

    static void skipIntervalFields(Cursor in) {
        if (in.takeAny(INTERVAL_FIELDS) && in.take("to") && !in.takeAny(INTERVAL_FIELDS)) {
            throw in.unexpected();
        }
    }

    private static String standardName(String word, Cursor in) {
        return switch (word) {
            case "double" -> in.take("precision") ? "float8" : "";
            case "char", "character" -> in.take("varying") ? "varchar" : "character";
            case "bit" -> in.take("varying") ? "varbit" : "bit";
            default -> SYNONYMS.getOrDefault(word, word);
        };
    }
}
