package dev.rekindle.sql;

import dev.rekindle.sql.Brackets.Run;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The places where text is converted to a declared type with no cast in sight. Each answer errs toward yes. */
public final class Conversions {
    private static final Set<String> POPULATING =
            Words.of("json_populate_record json_populate_recordset jsonb_populate_record jsonb_populate_recordset");
    private static final Set<String> WITH_COLUMNS_AFTER =
            Words.of("json_to_record json_to_recordset jsonb_to_record jsonb_to_recordset");
    private static final Set<String> WITH_COLUMNS_INSIDE = Words.of("xmltable json_table json_value json_query");
    private static final Set<String> BEFORE_STATEMENT = Words.of("; begin then else loop");
    private static final Set<String> BEFORE_TARGETS = Words.of("into strict for foreach");
    private static final Set<String> BORROWED_TYPES = Words.of("type rowtype record alias");

    private final Brackets tokens;
    private final int count;
    private final TimeCasts.Types types;

    public Conversions(List<Token> sql, TimeCasts.Types types) {
        this.tokens = new Brackets(sql);
        this.count = sql.size();
        this.types = types;
    }

    /** Whether a JSON or XML document is read into a date or a time. */
    public boolean readsTimeFromDocument() {
        return IntStream.range(0, count).filter(i -> tokens.is(i + 1, "(")).anyMatch(i -> {
            String name = tokens.name(i);
            Run arguments = new Run(i + 2, tokens.partner(i + 1));
            if (WITH_COLUMNS_INSIDE.contains(name)) {
                return has(arguments, this::holdsTime);
            }
            if (POPULATING.contains(name)) {
                Run base = tokens.split(arguments, ",").get(0);
                if (!tokens.is(base.start(), "null") || has(base, this::holdsTime)) {
                    return true;
                }
            }
            return (POPULATING.contains(name) || WITH_COLUMNS_AFTER.contains(name))
                    && has(columnsAfter(arguments.end()), this::holdsTime);
        });
    }

    /** For PL/pgSQL, which converts whatever it assigns or returns: whether a variable may hold a date or a time. */
    public boolean declaresTime() {
        boolean declaring = false;
        for (int i = 0; i < count; i++) {
            declaring = tokens.is(i, "declare") || (declaring && !tokens.is(i, "begin"));
            if (declaring && (holdsTime(tokens.name(i)) || BORROWED_TYPES.contains(tokens.name(i)))) {
                return true;
            }
        }
        return false;
    }

    /** For PL/pgSQL. {@code RETURN QUERY} converts nothing. */
    public boolean returnsExpression() {
        return IntStream.range(0, count)
                .filter(i -> tokens.is(i, "return") && !tokens.is(i + 1, "query"))
                .anyMatch(i -> !tokens.is(tokens.is(i + 1, "next") ? i + 2 : i + 1, ";"));
    }

    /** For PL/pgSQL: whether it assigns to an argument by its number, or by a name made of these words. */
    public boolean assignsTo(Set<String> arguments) {
        boolean target = false;
        for (int i = 0; i < count; i++) {
            String previous = tokens.at(i - 1).text();
            boolean continues = target && (tokens.is(i, ",") || tokens.is(i, ".") || isJoint(previous));
            boolean assigned = BEFORE_STATEMENT.contains(previous)
                    && (tokens.is(i + 1, ":=")
                            || tokens.is(i + 1, "=")
                            || tokens.is(i + 1, ".")
                            || tokens.is(i + 1, "["));
            target = continues || assigned || BEFORE_TARGETS.contains(previous);
            if (target && (tokens.at(i).kind() == Token.Kind.PARAMETER || isAmong(tokens.name(i), arguments))) {
                return true;
            }
        }
        return false;
    }

    /** Whether it can reach a column of one of these relations without naming it: by a star, TABLE or a list of aliases. */
    public boolean readsUnnamedColumns(Set<String> relations) {
        return IntStream.range(0, count)
                .anyMatch(i -> tokens.is(i, "table")
                        || (tokens.is(i, "*") && !tokens.is(i - 1, "(") && endsOutput(i + 1))
                        || (relations.contains(tokens.name(i)) && hasAliases(tokens.is(i + 1, "as") ? i + 2 : i + 1)));
    }

    private boolean hasAliases(int alias) {
        return !tokens.is(alias, "where") && !tokens.name(alias).isEmpty() && tokens.is(alias + 1, "(");
    }

    private boolean endsOutput(int position) {
        return tokens.is(position, "from")
                || tokens.is(position, "into")
                || tokens.is(position - 2, ".")
                || tokens.is(position, ",");
    }

    private static boolean isJoint(String symbol) {
        return symbol.equals(",") || symbol.equals(".");
    }

    private static boolean isAmong(String name, Set<String> words) {
        return !name.isEmpty() && words.containsAll(Words.of(name));
    }

    /** The list in {@code f(…) AS alias (columns)}, where AS or the alias may be missing. */
    private Run columnsAfter(int close) {
        int open = close + 1;
        while (open < close + 3 && !tokens.is(open, "(")) {
            open++;
        }
        return new Run(open, tokens.is(open, "(") ? tokens.partner(open) : open);
    }

    private boolean has(Run run, Predicate<String> name) {
        return IntStream.range(run.start(), run.end()).mapToObj(tokens::name).anyMatch(name);
    }

    private boolean holdsTime(String type) {
        return types.times().contains(type) || types.rows().contains(type);
    }
}
